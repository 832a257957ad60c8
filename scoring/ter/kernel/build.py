"""From the kernel's source to one file of machine code."""

import os
from pathlib import Path

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.types import CPointer, int32, int64, uint16, uint32, uint64

from scoring.ter.engine import host_machine
from scoring.ter.kernel.properties import property_table
from scoring.ter.kernel.scan import scan
from scoring.ter.kernel.search import search
from scoring.ter.kernel.workspace import room_needed

INTS = CPointer(int32)
EXPORTS = {
    scan: int64(CPointer(uint32), INTS, int64, int64, CPointer(uint16), INTS, int64, INTS, INTS, INTS, INTS),
    search: int64(INTS, INTS, int64, int64, CPointer(uint64), INTS, INTS, INTS, INTS, int64),
    room_needed: int64(int64),
}


def build(path: Path) -> None:
    code = np.frombuffer(_machine_code(), np.uint8)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, code=code, properties=property_table())
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)


def _machine_code() -> bytes:
    module, *others = (_compile(function) for function in EXPORTS)
    for other in others:
        module.link_in(other)
    exported = {function.__name__ for function in EXPORTS}
    # Once the rest is private, the optimiser sees that no call fails, and drops Numba's error paths.
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and symbol.name not in exported:
            symbol.linkage = "internal"
    machine = host_machine()
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=2))
    passes.getModulePassManager().run(module, passes)
    foreign = [each.name for each in module.functions if each.is_declaration and "llvm." not in each.name]
    if foreign:
        raise RuntimeError(f"The kernel must stand alone, but it calls {', '.join(foreign)}.")
    return machine.emit_object(module)


def _compile(function: object) -> llvm.ModuleRef:
    compiled = numba.cfunc(EXPORTS[function], error_model="numpy")(function)
    module = llvm.parse_assembly(compiled.inspect_llvm())
    module.get_function(compiled.native_name).name = compiled.__name__
    return module
