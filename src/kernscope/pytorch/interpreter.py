"""The user's Python, which need not be ours, and the torch that it has."""

import json
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from kernscope.errors import MissingToolError

TORCH_REQUIREMENT = "torch==2.13.0"
# Importing torch would take seconds.
_QUESTION = """
import importlib.util, json, sys, sysconfig
sys.path[:] = filter(None, sys.path)
torch = importlib.util.find_spec("torch")
print(json.dumps([torch and torch.origin, sysconfig.get_path("include")]))
"""


@dataclass(frozen=True)
class Interpreter:
    program: Path
    torch: Path
    """The package's folder."""
    headers: Path


def find_interpreter(name: str) -> Interpreter:
    """The one that the shell would start."""
    program = shutil.which(name)
    if not program:
        raise MissingToolError(f"`{name}` was not found", help="activate the environment, or give its Python's path")
    done = subprocess.run([program, "-c", _QUESTION], capture_output=True, stdin=subprocess.DEVNULL, errors="replace")
    try:
        torch, headers = json.loads(done.stdout.splitlines()[-1])
    except (IndexError, ValueError):
        raise MissingToolError(f"{program} does not run as Python 3", notes=done.stderr.splitlines()[-1:]) from None
    if not torch:
        install = f"{shlex.quote(program)} -m pip install {TORCH_REQUIREMENT}"
        advice = f"install it with `{install}`; a build for the CPU is enough"
        raise MissingToolError(f"{program} has no PyTorch, which `kernscope run python` needs", help=advice)
    if not Path(headers, "Python.h").is_file():
        advice = "install them (`apt install python3-dev` or `dnf install python3-devel`)"
        raise MissingToolError(f"{program} has no C headers, which the npu device is compiled with", help=advice)
    return Interpreter(Path(program).absolute(), Path(torch).parent, Path(headers))
