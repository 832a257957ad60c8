import os
import subprocess
import sys

from scoring.ter import engine
from tests.support import ROOT


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, cwd=ROOT, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def test_help_loads_no_engine():
    code = "import sys, scoring.text, evalplatform.cli as cli; cli.build_app(); print(*sys.modules)"
    assert not {"numba", "llvmlite", "numpy"} & set(python(code).communicate()[0].split())


def test_cold_processes_do_not_wait_and_share_one_build(tmp_path):
    code = """
import scoring
from scoring.ter import engine
print(engine.ready())
shifts = scoring.hter(["b a"], ["a b"]).shifts
print(shifts, engine.ready(), sum(engine.warm_up().search.stats.cache_misses.values()))
print((engine.cache_folder() / engine.PROPERTIES).stat().st_ino)
"""
    processes = [python(code, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(2)]
    first, second = (process.communicate()[0].splitlines() for process in processes)
    assert first == second
    assert first[:2] == ["False", "1 True 0"]
    assert len(list(tmp_path.glob("hter-*"))) == 1


def test_cache_is_outside_the_package_and_survives_an_unusable_folder(tmp_path, monkeypatch):
    assert not engine.cache_folder().is_relative_to(ROOT / "scoring")
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert engine.cache_folder.__wrapped__().parent == tmp_path
