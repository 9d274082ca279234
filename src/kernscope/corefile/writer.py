"""Writes a core file as its parts arrive, so that no memory is held whole."""

import json
import struct
from collections import defaultdict
from dataclasses import dataclass
from typing import IO, Any

from kernscope.corefile import layout

_HEADER = struct.Struct("<4s5B7xHHIQQQIHHHHHH")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_STRING_TABLE = 3
_RESERVED_INDEXES = 0xFF00
_MEMORY_CODES = {name: code for code, name in layout.MEMORIES.items()}


@dataclass
class _Section:
    name: str
    type: int
    offset: int
    size: int = 0
    address: int = 0
    link: int = 0
    info: int = 0


class CoreWriter:
    def __init__(self, file: IO[bytes], architecture: int) -> None:
        self._chip = layout.CHIP_BY_ARCHITECTURE[architecture]
        self._file = file
        self._sections = [_Section("", 0, 0)]
        self._memories: dict[str, list[tuple[int, str]]] = defaultdict(list)  # by core; GM's have none
        file.write(bytes(_HEADER.size))

    def begin_memory(self, space: str, core: str, address: int) -> None:
        self._memories[core].append((len(self._sections), space))
        self._begin(
            *((layout.LOCAL, layout.core_number(core, self._chip)) if core else (layout.GLOBAL,))
        ).address = address

    def write(self, data: bytes) -> None:
        self._file.write(data)
        self._sections[-1].size += len(data)

    def end_memory(self, undefined: bytes) -> None:
        if undefined:
            memory = len(self._sections) - 1
            self._begin(layout.UNDEFINED).link = memory
            self.write(undefined)

    def finish(self, state: dict[str, Any]) -> None:
        cores = [core["name"] for core in state["cores"] if core["state"] not in ("finished", "not started")]
        for core in {"": None, **self._memories}:
            self._describe_memories(core)
        for core in cores:  # there is no program counter, so the one entry is marked invalid
            self._begin(layout.REGISTERS, layout.core_number(core, self._chip))
            self.write(layout.REGISTER_ENTRY[self._chip].pack(layout.PC_REGISTER, 1, 8, b""))
        aic, aiv = (sum(1 << int(core[3:]) for core in cores if core.startswith(kind)) for kind in ("aic", "aiv"))
        self._begin(layout.DEVICE_TABLE)
        self.write(layout.DEVICE_ENTRY.pack(aic, 0, aiv % 2**64, aiv >> 64, 0, self._chip))
        self._begin(layout.KERNEL_INFO)
        self.write(struct.pack("<I", len(name := state["kernel"].encode())) + name)
        self._begin(layout.STATE)
        self.write(json.dumps({"version": layout.VERSION} | state).encode())
        self._write_tables()

    def _begin(self, name: str, core: int | str = "") -> _Section:
        self._file.write(bytes(-self._file.tell() % 8))
        kind = layout.FIRST_SECTION_TYPE + layout.SECTION_TYPES[name]
        self._sections.append(_Section(f"{name}{core}", kind, self._file.tell()))
        return self._sections[-1]

    def _describe_memories(self, core: str) -> None:
        self._begin(*((layout.LOCAL_INFO, layout.core_number(core, self._chip)) if core else (layout.GLOBAL_INFO,)))
        for entry, (index, space) in enumerate(self._memories[core]):
            memory = self._sections[index]
            memory.link, memory.info = len(self._sections) - 1, entry
            if core:
                self.write(layout.LOCAL_ENTRY.pack(memory.size, index, 0, _MEMORY_CODES[space]))
            else:
                self.write(layout.GLOBAL_ENTRY.pack(memory.address, memory.size, index, 1))

    def _write_tables(self) -> None:
        self._sections.append(_Section(".shstrtab", _STRING_TABLE, self._file.tell()))
        starts = {}
        for name in dict.fromkeys(section.name for section in self._sections):
            starts[name] = self._sections[-1].size
            self.write(f"{name}\0".encode())
        self._file.write(bytes(-self._file.tell() % 8))
        table, count, names = self._file.tell(), len(self._sections), len(self._sections) - 1
        if count >= _RESERVED_INDEXES:  # ELF then keeps both numbers in the first section
            self._sections[0].size, self._sections[0].link, count, names = count, names, 0, 0xFFFF
        for each in self._sections:
            fields = each.type, 0, each.address, each.offset, each.size, each.link, each.info, 1, 0
            self._file.write(_SECTION.pack(starts[each.name], *fields))
        identity = b"\x7fELF", 2, 1, 1, 0, 0, layout.ET_CORE, layout.EM_ASCEND, 1
        self._file.seek(0)
        self._file.write(_HEADER.pack(*identity, 0, 0, table, 0, _HEADER.size, 0, 0, _SECTION.size, count, names))
