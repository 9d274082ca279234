"""ELF files through pyelftools, with each size checked before the library may allocate it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from elftools.elf.elffile import ELFFile

from kernscope.binaries.region import Region, text_at

ELF = b"\x7fELF"
EM_AMDGPU = 224
EM_ASCEND = 0x1029

_NO_CONTENT = ("SHT_NULL", "SHT_NOBITS")
_SHN_XINDEX = 0xFFFF


@dataclass(frozen=True)
class Symbol:
    name: str
    value: int
    size: int
    type: str | int
    section: int | str


def machine_of(region: Region) -> int | None:
    """The e_machine of an ELF file, or None for anything else."""
    return int(region.unpack("H", 18, "the ELF header")[0]) if region.peek(4) == ELF else None


class Elf:
    """Section headers are parsed on demand: a static library has many thousands and most files need none."""

    def __init__(self, region: Region) -> None:
        self.region = region
        with region.parsing("the ELF header"):
            # ELFFile() reads the header of the name table, so a cut file must be caught first.
            if region.peek(2, 4) == b"\2\1":
                start, size, count = region.unpack("Q10xHH", 40, "the ELF header")
                region.part(start, size * count, "the section table")
            self.file: Any = ELFFile(region.open())
            self._count = self.file.num_sections()
        if self._count and self.file["e_shentsize"] != self.file.structs.Elf_Shdr.sizeof():
            raise region.corrupt("corrupt ELF header: wrong size of a section header")
        self._table = region.part(self.file["e_shoff"], self._count * self.file["e_shentsize"], "the section table")
        self.names = b""
        if self._count:
            index = self.file["e_shstrndx"]
            names = self.header(self.header(0)["sh_link"] if index == _SHN_XINDEX else index)
            if names["sh_type"] != "SHT_STRTAB":
                raise self._table.corrupt("corrupt section table: the section names are missing")
            self.names = self.content(names).whole("the section names")

    @property
    def end(self) -> int:
        """Linkers put the section table last."""
        return self._table.start + self._table.size - self.region.start

    def header(self, index: int) -> Any:
        size = self.file["e_shentsize"]
        return self.file.structs.Elf_Shdr.parse(self._table.read(index * size, size, "a section header"))

    def content(self, header: Any) -> Region:
        return self.region.part(header["sh_offset"], header["sh_size"], "a section")

    def sections(self, *prefixes: str) -> Iterator[tuple[str, Any]]:
        """The name and header of each section that has content and whose name starts with one of `prefixes`."""
        if not any(prefix.encode() in self.names for prefix in prefixes):
            return
        order = "little" if self.file.little_endian else "big"
        for index, raw in enumerate(self._table.blocks(self.file["e_shentsize"])):
            name = text_at(self.names, int.from_bytes(raw[:4], order))  # type: ignore[arg-type]
            if name.startswith(prefixes) and (header := self.header(index))["sh_type"] not in _NO_CONTENT:
                yield name, header

    def global_symbols(self, containing: bytes = b"") -> list[Symbol]:
        """The defined symbols that are not local; none if no symbol's name has `containing` in it."""
        tables = dict(self.sections(".symtab", ".dynsym"))
        table = tables.get(".symtab") or tables.get(".dynsym")
        if table is None:
            return []
        strings = self.content(self.header(table["sh_link"]))
        if not strings.contains(containing):
            return []
        names, layout = strings.whole("the symbol names"), self.file.structs.Elf_Sym
        entries = self.content(table).after(table["sh_info"] * layout.sizeof())
        with entries.parsing("the symbol table"):
            return [
                Symbol(text_at(names, raw.st_name), raw.st_value, raw.st_size, raw.st_info.type, raw.st_shndx)
                for raw in map(layout.parse, entries.blocks(layout.sizeof()))
                if raw.st_shndx != "SHN_UNDEF"
            ]

    def notes(self) -> Iterator[tuple[str, int, Region]]:
        """The owner, type and description of each note."""
        for _, header in self.sections(".note"):
            notes, offset = self.content(header), 0
            while offset + 12 <= notes.size:
                name_size, size, kind = notes.unpack("III", offset, "a note")
                owner = text_at(notes.read(offset + 12, name_size, "a note"))
                offset += 12 + name_size + -name_size % 4
                yield owner, kind, notes.part(offset, size, "a note")
                offset += size + -size % 4
