"""A core file as a report."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from kernscope.corefile.board import board_findings
from kernscope.corefile.reader import CoreFile, open_core
from kernscope.errors import UsageError
from kernscope.files import replacing
from kernscope.formatting.tables import table
from kernscope.formatting.values import Element, decoded, memory_lines, npy_bytes, size_of
from kernscope.report import Report

_USUAL_COUNT = 64
_LINE_BYTES = 32
_MOST_PRINTED = 1 << 20


@dataclass(frozen=True)
class MemoryRequest:
    space: str
    dtype: str = "uint8"
    core: str | None = None
    """By default the first that was running or faulted."""
    address: int | None = None
    """By default the start; in GM, that of the first range."""
    count: int | None = None
    save: Path | None = None
    """A .npy file, which by default gets all the rest of the memory."""


def inspect_core(path: Path, *, binary: Path | None = None, memory: MemoryRequest | None = None) -> Report:
    """`binary` is the kernel file with debug information, for a board's core file that lacks it."""
    with open_core(path) as core_file:
        findings = [core_file.finding] if core_file.finding else board_findings(core_file, binary)
        result: dict[str, Any] = {
            "source": "virtual" if core_file.finding else "board",
            "kernel": core_file.kernel,
            "cores": [
                asdict(core) | {"registers": {hex(at): hex(value) for at, value in core.registers.items()}}
                for core in core_file.cores.values()
            ],
            "memories": [
                {
                    "space": each.space,
                    "core": each.core,
                    "address": each.address,
                    "size": each.content.size,
                    "role": each.role,
                }
                for each in core_file.memories
            ],
        }
        if memory:
            result["memory"] = _contents(core_file, memory)
    return Report("core", findings, result)


def summary(report: Report) -> Iterator[str]:
    if asked := report.result.get("memory"):
        owner = f" of {asked['core']}" if asked["core"] else ""
        saved = f", saved to {asked['saved']}" if asked["saved"] else ""
        yield f"{asked['space']}{owner}, {asked['count']} x {asked['dtype']}{saved}"
        yield from memory_lines(
            asked["address"], asked["values"], asked["dtype"], _LINE_BYTES // size_of(asked["dtype"])
        )
        return
    if cores := report.result["cores"]:
        rows = [
            [core["name"], "-" if core["block"] is None else core["block"], _state(core), _stack(core)]
            for core in cores
        ]
        yield table(["Core", "Block", "State", "Stack"], rows) + "\n"
    if rows := [
        [core["name"], _range(each), each["state"], _stack(each)] for core in cores for each in core["threads"]
    ]:
        yield table(["Core", "Threads", "State", "Stack"], rows) + "\n"
    rows = [
        [each["space"], each["core"], hex(each["address"]), each["size"], each["role"]]
        for each in report.result["memories"]
    ]
    yield table(["Memory", "Core", "Address", "Bytes", ""], rows) + "\n"


def _range(threads: dict[str, Any]) -> str:
    return " to ".join(dict.fromkeys(str(tuple(threads[end])) for end in ("first", "last")))


def _state(core: dict[str, Any]) -> str:
    return f"waits for {core['waits_for']}" if core["waits_for"] else str(core["state"])


def _stack(core: dict[str, Any]) -> str:
    frames = core["location"]["stack"] if core["location"] else []
    return " < ".join(f"{frame['function']} ({Path(frame['file']).name}:{frame['line']})" for frame in frames)


def _contents(core_file: CoreFile, asked: MemoryRequest) -> dict[str, Any]:
    holders = [memory.core for memory in core_file.memories if memory.space == asked.space]
    active = [
        name for name in holders if name in core_file.cores and core_file.cores[name].state in ("running", "faulted")
    ]
    core = asked.core or next(iter(active + holders), "any core")
    starts = [each.address for each in core_file.memories if each.space == asked.space and each.core in ("", core)]
    address = next(iter(starts), 0) if asked.address is None else asked.address
    memory, width = core_file.memory_at(asked.space, core, address), size_of(asked.dtype)
    offset = address - memory.address
    rest = (memory.content.size - offset) // width
    count = asked.count or (rest if asked.save else min(rest, _USUAL_COUNT))
    if count > rest:
        raise UsageError(
            f"only {rest} {asked.dtype} elements lie between {address:#x} and the end of this {asked.space}"
        )
    if count > _MOST_PRINTED and not asked.save:
        raise UsageError(f"at most {_MOST_PRINTED} elements are printed", help="`--save FILE.npy` takes more")
    part, values = memory.content.part(offset, count * width, "the memory"), list[Element | None]()
    if asked.save:
        with replacing(asked.save) as scratch:
            scratch.write_bytes(npy_bytes(b"".join(part.blocks()), asked.dtype, (count,)))
    else:
        values += decoded(part.whole("the memory"), asked.dtype)
        for begin, end in memory.undefined_ranges():
            for index in range(max(0, (begin - offset) // width), min(count, -((offset - end) // width))):
                values[index] = None
    place = {"space": asked.space, "core": memory.core, "address": address}
    return place | {"dtype": asked.dtype, "count": count, "values": values, "saved": str(asked.save or "")}
