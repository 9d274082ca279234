"""Finding and running the system's g++ and the binutils that go with it."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kernscope.errors import MissingToolError
from kernscope.files import note_inputs
from kernscope.toolchain.diagnostics import failure_from
from kernscope.toolchain.included import included_files

OLDEST_GCC = 11
_INSTALL = "install g++ (`apt install g++` or `dnf install gcc-c++`), or name one in KERNSCOPE_CXX"


@dataclass(frozen=True)
class Compiler:
    path: str
    version: str
    target: str

    @property
    def native(self) -> bool:
        return self.target.startswith(platform.machine())

    def run(self, *arguments: str | Path, given: bytes | None = None) -> bytes:
        """Run g++ and return its output; its errors are raised on the user's line."""
        return run_tool([self.path, *arguments], given)

    def tool(self, name: str) -> str:
        """`objcopy` or another of the binutils, for this compiler's target."""
        found = shutil.which(f"{self.target}-{name}") or shutil.which(name)
        if not found:
            raise MissingToolError(f"`{name}` was not found", help="install binutils")
        return found


def run_tool(command: Sequence[str | Path], given: bytes | None = None) -> bytes:
    done = subprocess.run(command, input=given or b"", capture_output=True, env=os.environ | {"LC_ALL": "C"})
    if "-E" in command:  # also if it failed, since the report of that is written too
        note_inputs(included_files(done.stdout))
    if done.returncode:
        raise failure_from(os.fsdecode(done.stderr) or f"{command[0]} ended with status {done.returncode}")
    return done.stdout


def find_compiler() -> Compiler:
    return _compiler_named(os.environ.get("KERNSCOPE_CXX") or "g++")


@cache
def _compiler_named(name: str) -> Compiler:
    path = shutil.which(name)
    if not path:
        raise MissingToolError(f"`{name}` was not found, and kernels are compiled with it", help=_INSTALL)
    described = subprocess.run([path, "-v"], capture_output=True, text=True, env=os.environ | {"LC_ALL": "C"}).stderr
    version = re.search(r"^gcc version ((\d+).*)", described, re.MULTILINE)
    target = re.search(r"^Target: (\S+)", described, re.MULTILINE)
    if not version or not target or int(version[2]) < OLDEST_GCC:
        found = f"g++ {version[1].split()[0]}" if version else "not g++"
        raise MissingToolError(f"`{path}` is {found}; g++ {OLDEST_GCC} or newer is needed", help=_INSTALL)
    return Compiler(path, version[1], target[1])
