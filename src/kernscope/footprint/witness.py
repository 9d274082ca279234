"""Looks for inputs that make a bounded binding really leave its memory, by running the kernel's scalar code."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from kernscope.chips.hardware import SPACES
from kernscope.errors import CompileError
from kernscope.footprint.instrumenting import SLOT_ENTRY, Instrumented
from kernscope.toolchain.compiler import run_tool

_MOST_NUMBERS = 24
_LARGEST_NUMBER = 1 << 24
_SECONDS = 20


@dataclass(frozen=True)
class Witness:
    file: str
    line: int
    space: str
    end: int
    size: int
    inputs: str
    kernel: str
    threads: bool
    """Whether the same run started threads."""


def witnesses(build: Instrumented, capacities: Mapping[str, int], blocks: int | None) -> Iterator[Witness]:
    """Guards compare with constants, so the values tried are the source's own and their neighbours."""
    numbers = sorted(number for number in build.numbers if number < _LARGEST_NUMBER)[:_MOST_NUMBERS]
    values = sorted({sign * (number + step) for number in numbers for step in (-1, 0, 1) for sign in (1, -1)}, key=abs)
    entries = {SLOT_ENTRY: None} if build.takes_slots else {}
    plain = {kernel.name: kernel for kernel in build.kernels if not kernel.template_parameters}
    for name, kernel in (entries | plain).items():
        memories = ", ".join(str(capacities.get(space, 0)) for space in SPACES)
        main = (
            f'\n# 1 "<kernscope>"\nint main() {{ static const int64_t memories[] = {{{memories}}}; '
            f"kernscope::footprint::search(&::{name}, {int(kernel is None)}, {{{str(values)[1:-1]}}}, memories); }}\n"
        )
        names = [parameter.name for parameter in kernel.parameters] if kernel else []
        for line in _output(build, main).splitlines():
            space, end, size, threads, argument, value, block, number, file = line.split(" ", 8)
            inputs = _inputs(int(argument), int(value), names) + (f" on block {block}" if blocks else "")
            yield Witness(file, int(number), SPACES[int(space)], int(end), int(size), inputs, name, threads == "1")


def _inputs(argument: int, value: int, names: list[str]) -> str:
    if argument >= 0:
        return f"with `{names[argument] if names else f'args[{argument}]'}` = {value}"
    words = f"with {value} in every 32-bit word of its input", f"with {value} for every scalar argument"
    return words[-argument - 1] if argument > -3 else "in a run of its loops"


def _output(build: Instrumented, main: str) -> str:
    compiler = build.unit.compiler
    with tempfile.TemporaryDirectory(prefix="kernscope-") as folder, contextlib.suppress(CompileError):
        code, program, log = Path(folder, "search.o"), Path(folder, "search"), Path(folder, "log")
        build.compile("-c", "-o", code, appendix=main)
        missing = run_tool([compiler.tool("nm"), "--undefined-only", "--format=just-symbols", code]).decode().split()
        ours = [name for name in missing if "9kernscope" in name or name in ("block_idx", "block_num")]
        compiler.run(code, *(f"-Wl,--defsym={name}=kernscope_nothing" for name in ours), "-o", program)
        with log.open("wb") as output, contextlib.suppress(subprocess.TimeoutExpired):
            subprocess.run([program], stdout=output, stderr=subprocess.DEVNULL, cwd=folder, timeout=_SECONDS)
        return os.fsdecode(log.read_bytes().rpartition(b"\n")[0])
    return ""
