"""What a board's core file says about its fault. No such file is public, so this rests on the documented layout."""

from collections.abc import Iterator
from pathlib import Path

from kernscope.binaries import locate_pc
from kernscope.binaries.dwarf import frames_at
from kernscope.binaries.elf import Elf
from kernscope.corefile import layout
from kernscope.corefile.reader import Core, CoreFile
from kernscope.report import Finding, Frame
from kernscope.report.source import located
from kernscope.triage.record import error_meaning


def board_findings(core_file: CoreFile, binary: Path | None) -> list[Finding]:
    """Also gives each core its source line."""
    base = next((memory.address for memory in core_file.memories if memory.role == "kernel code"), None)
    findings: dict[tuple[str, object], Finding] = {}
    for core in core_file.cores.values():
        pc = core.registers.get(layout.PC_REGISTER)
        offset = pc - base if pc is not None and base is not None else None
        if frames := _frames(core_file, binary, offset):
            core.location = located(frames[0].file, frames[0].line, f"{core.name} stopped here", frames)
        for finding in _fault(core_file, core, offset):
            first = findings.setdefault((finding.message, offset), finding)
            first.count += first is not finding
    unexplained = (
        "no error register is set"
        if core_file.chip == layout.CHIP_A2_A3
        else "this chip's error registers are not decoded"
    )
    advice = "`kernscope triage` on the run's log tells a timeout from a trap"
    return [*findings.values()] or [
        Finding("undetermined", "error", f"the cores stalled, and {unexplained}", help=advice)
    ]


def _frames(core_file: CoreFile, binary: Path | None, offset: int | None) -> tuple[Frame, ...]:
    if offset is None:
        return ()
    if binary:
        return locate_pc([binary], offset)[0].frames
    return frames_at(Elf(core_file.kernel_object), offset) if core_file.kernel_object else ()


def _fault(core_file: CoreFile, core: Core, offset: int | None) -> Iterator[Finding]:
    halves = [core.registers.get(address, 0) for address in layout.ERROR_REGISTERS]
    if core_file.chip != layout.CHIP_A2_A3 or not any(halves):
        return
    core.state = "faulted"
    meaning = error_meaning(
        ",".join(hex(low | high << 32) for low, high in zip(halves[::2], halves[1::2], strict=True)), {}
    )
    units = [f"{name} {value:#x}" for at, name in layout.UNIT_REGISTERS.items() if (value := core.registers.get(at))]
    facts = {"core": core.name, "device": core_file.device, "kernel": core_file.kernel, "pc_offset": offset}
    notes = [*meaning.notes, *([", ".join(units)] if units else []), "a core runs a few instructions past its fault"]
    advice = "" if core.location else "for the source line, give `--binary` a kernel file that was built with -g"
    places = [core.location] if core.location else []
    yield Finding(meaning.kind, "error", meaning.message, 1, places, facts | dict(meaning.facts), notes, advice)
