"""Whether this machine's g++ and gdb can serve `run` and `debug`."""

import re
import shutil
import subprocess
from dataclasses import dataclass

from kernscope.errors import KernscopeError

_PATIENCE = 30
_GDB_PROBE = "python import gdb, sys; print('Python %d.%d' % sys.version_info[:2], gdb.VERSION)"


@dataclass(frozen=True)
class Tool:
    name: str
    serves: str
    """The command that needs it."""
    ready: bool
    detail: str
    """Its version, or what is wrong."""
    help: str = ""


def output_of(*command: str) -> str:
    """Empty if the program cannot be started or hangs, as npu-smi does over a broken driver."""
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, cwd="/")
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace")


def check_compiler() -> Tool:
    from kernscope.toolchain.compiler import find_compiler  # judging a pasted report needs no toolchain

    try:
        compiler = find_compiler()
        compiler.tool("objcopy")
        compiler.run("-std=c++20", "-fsanitize=thread", "-fsyntax-only", "-xc++", "-", given=b"#include <version>\n")
    except KernscopeError as error:
        return Tool("g++", "run", False, error.finding.message, error.finding.help)
    if not compiler.native:
        return Tool("g++", "run", False, f"{compiler.path} builds for {compiler.target}, not for this machine")
    return Tool("g++", "run", True, compiler.version.split()[0])


def check_debugger() -> Tool:
    path, advice = shutil.which("gdb"), "install the full gdb (`apt install gdb`, not gdb-minimal)"
    if path is None:
        return Tool("gdb", "debug", False, "`gdb` was not found", advice)
    answer = re.search(r"^(Python 3\.\d+) (.*)", output_of(path, "-nx", "-batch", "-ex", _GDB_PROBE), re.MULTILINE)
    if answer is None:
        return Tool("gdb", "debug", False, f"`{path}` cannot run Python 3", advice)
    return Tool("gdb", "debug", True, f"{answer[2]}, with {answer[1]}")
