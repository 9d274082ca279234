"""Opens a core file. Memories stay in the file until they are asked for."""

import json
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kernscope.binaries.elf import Elf, machine_of
from kernscope.binaries.region import Region
from kernscope.corefile import layout
from kernscope.errors import InputError, UsageError
from kernscope.report import Finding, Location
from kernscope.report.json_format import finding_from, location_from


@dataclass
class Memory:
    space: str
    core: str
    """Empty for GM."""
    address: int
    content: Region
    role: str = ""
    undefined: Region | None = None

    def undefined_ranges(self) -> Iterator[tuple[int, int]]:
        """As offsets. A board's file does not know them."""
        for block in self.undefined.blocks() if self.undefined else ():
            yield from struct.iter_unpack("<QQ", block[: len(block) // 16 * 16])


@dataclass
class Threads:
    """Neighbours in a block of the 950 that are in one state, on one line."""

    first: list[int]
    last: list[int]
    state: str
    location: Location | None


@dataclass
class Core:
    name: str
    state: str = "stalled"
    block: int | None = None
    waits_for: str = ""
    location: Location | None = None
    registers: dict[int, int] = field(default_factory=dict)
    threads: list[Threads] = field(default_factory=list)


@dataclass
class CoreFile:
    name: str
    device: int
    chip: int
    kernel: str = ""
    cores: dict[str, Core] = field(default_factory=dict)
    memories: list[Memory] = field(default_factory=list)
    finding: Finding | None = None
    """Only the virtual NPU's files hold one."""
    kernel_object: Region | None = None

    def memory_at(self, space: str, core: str, address: int) -> Memory:
        """`core` is ignored for GM."""
        wanted = [each for each in self.memories if each.space == space and each.core in ("", core)]
        for memory in wanted:
            if 0 <= address - memory.address < memory.content.size:
                return memory
        owner = f" of {core}" if space != "GM" else ""
        missing = f"{space} {address:#x}{owner}" if wanted else f"any {space}{owner}"
        raise UsageError(f"{self.name} does not hold {missing}", help="without `--memory`, its memories are listed")


@contextmanager
def open_core(path: Path) -> Iterator[CoreFile]:
    with path.open("rb") as stream:
        region = Region(stream, 0, stream.seek(0, 2), str(path))
        if machine_of(region) != layout.EM_ASCEND or region.unpack("H", 16, "the ELF header")[0] != layout.ET_CORE:
            advice = "`kernscope run --core-file PATH` writes one; a host program's core file is for gdb"
            raise InputError(
                f"{path}: {'this is no Ascend core file' if region.size else 'the file is empty'}", help=advice
            )
        with region.parsing("the core file"):
            core_file = _read(Elf(region))
        yield core_file


def _read(elf: Elf) -> CoreFile:
    single = dict(
        elf.sections(layout.DEVICE_TABLE, layout.KERNEL_INFO, layout.STATE, layout.HOST_KERNEL, layout.FILE_KERNEL)
    )
    if layout.DEVICE_TABLE not in single:
        raise InputError(f"{elf.region.name}: the core file has no `{layout.DEVICE_TABLE}` section")
    parts = {name: elf.content(header) for name, header in single.items()}
    *_, device, chip = parts[layout.DEVICE_TABLE].unpack(layout.DEVICE_ENTRY.format[1:], 0, "the device table")
    if chip not in layout.FIRST_VECTOR_CORE:
        raise InputError(f"{elf.region.name}: the core file is from chip type {chip}, whose layout is not known")
    core_file = CoreFile(elf.region.name, device, chip)
    core_file.kernel_object = parts.get(layout.FILE_KERNEL) or parts.get(layout.HOST_KERNEL)
    if info := parts.get(layout.KERNEL_INFO):
        name = info.read(4, info.unpack("I", 0, "the kernel's name")[0], "the kernel's name")
        core_file.kernel = name.rstrip(b"\0").decode(errors="replace")
    core_file.memories = list(_memories(elf, chip))
    if layout.STATE in parts:
        _add_state(core_file, json.loads(parts[layout.STATE].whole("the state")))
        return core_file
    for section, header in elf.sections(layout.REGISTERS):
        core = Core(layout.core_name(int(section.removeprefix(layout.REGISTERS)), chip))
        for address, invalid, width, value in _entries(elf.content(header), layout.REGISTER_ENTRY[chip]):
            core.registers |= {} if invalid else {address: int.from_bytes(value[:width], "little")}
        core_file.cores[core.name] = core
    return core_file


def _entries(table: Region, entry: struct.Struct) -> Iterator[tuple[Any, ...]]:
    return entry.iter_unpack(table.whole("a table"))


def _memories(elf: Elf, chip: int) -> Iterator[Memory]:
    undefined = {header["sh_link"]: elf.content(header) for _, header in elf.sections(layout.UNDEFINED)}
    for _, header in elf.sections(layout.GLOBAL_INFO):
        for address, size, index, kind in _entries(elf.content(header), layout.GLOBAL_ENTRY):
            if index and not size & layout.UNREADABLE:
                role = layout.GLOBAL_KINDS.get(kind, f"kind {kind}")
                yield Memory("GM", "", address, elf.content(elf.header(index)), role, undefined.get(index))
    for name, header in elf.sections(layout.LOCAL_INFO):
        core = layout.core_name(int(name.removeprefix(layout.LOCAL_INFO)), chip)
        for _, index, _, code in _entries(elf.content(header), layout.LOCAL_ENTRY):
            section, space = elf.header(index), layout.MEMORIES.get(code, f"memory {code}")
            yield Memory(space, core, section["sh_addr"], elf.content(section), "", undefined.get(index))


def _place(fields: dict[str, Any]) -> Location | None:
    return location_from(fields["location"]) if fields["location"] else None


def _add_state(core_file: CoreFile, state: dict[str, Any]) -> None:
    if state["version"] > layout.VERSION:
        message = f"{core_file.name}: the core file has format {state['version']}, and this kernscope reads up to "
        raise InputError(f"{message}{layout.VERSION}", help="upgrade kernscope")
    core_file.finding = finding_from(state["finding"])
    for fields in state["cores"]:
        threads = [
            Threads(list(each["first"]), list(each["last"]), each["state"], _place(each))
            for each in fields.get("threads", ())
        ]
        core_file.cores[fields["name"]] = Core(
            fields["name"], fields["state"], fields["block"], fields["waits_for"], _place(fields), threads=threads
        )
    for memory in core_file.memories:
        if not memory.core and (place := state["allocations"].get(hex(memory.address))):
            memory.role = f"allocated at {place['file']}:{place['line']}"
