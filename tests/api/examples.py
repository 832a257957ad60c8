"""Run a page of the manual as its reader would: every block in turn, in one shell."""

import os
import re
import shlex
import subprocess
import sys

from tests.support import ROOT

BLOCK = re.compile(r"^```(sh|console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_examples(page, folder, **variables):
    """Returns the kinds of the blocks, unless one fails or shows other output than it gives."""
    python = shlex.quote(sys.executable)
    script = [f'python() {{ {python} "$@"; }}', 'evalplatform() { python -m evalplatform "$@"; }']
    blocks, shown = BLOCK.findall((ROOT / "docs" / page).read_text(encoding="utf-8")), []
    for kind, text in blocks:
        if kind == "console":
            lines = text.splitlines()
            script += [line.removeprefix("$ ") for line in lines if line.startswith("$ ")]
            shown.append("\n".join(line for line in lines if not line.startswith("$ ")))
        else:
            script.append(text if kind == "sh" else f"python -c {shlex.quote(text)}")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "NO_PROXY": "127.0.0.1"} | variables
    command = ["bash", "-e", "-o", "pipefail", "-c", "\n".join(script)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    for output in shown:
        assert output in done.stdout
    return [kind for kind, _ in blocks]
