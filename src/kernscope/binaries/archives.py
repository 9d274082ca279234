"""Static libraries, wheels and Windows programs, as far as is needed to reach what is inside."""

import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial

from kernscope.binaries.region import Region
from kernscope.binaries.unpacking import spooled

AR = b"!<arch>\n"
THIN_AR = b"!<thin>\n"
ZIP = b"PK\x03\x04"
PE = b"MZ"


def ar_members(archive: Region) -> Iterator[Region]:
    offset, long_names = len(AR), b""
    while offset < archive.size:
        name, size, end = archive.unpack("16s32x10s2s", offset, "an archive member's header")
        if end != b"`\n" or not size.strip().isdigit():
            raise archive.corrupt("corrupt header of an archive member", offset)
        member, name = archive.part(offset + 60, int(size), "an archive member"), name.rstrip()
        offset += 60 + member.size + member.size % 2
        if name == b"//":
            long_names = member.whole("the members' names")
        elif name not in (b"/", b"/SYM64/"):
            if name.startswith(b"/") and name[1:].isdigit():
                name = long_names[int(name[1:]) :][:4096].partition(b"\n")[0]
            elif name.startswith(b"#1/") and name[3:].isdigit():  # BSD puts a long name before the content
                name, member = member.read(0, int(name[3:]), "a member's name"), member.after(int(name[3:]))
            shown = name.rstrip(b"/\0").decode(errors="replace")
            yield member.named(f"{archive.name}({shown})")


class Wheel:
    """Any zip file."""

    def __init__(self, region: Region) -> None:
        self._region = region
        with region.parsing("the zip directory, which a cut file lacks", region.size):
            self._zip = zipfile.ZipFile(region.open())
        self.members = {member.filename: member for member in self._zip.infolist() if not member.filename.endswith("/")}

    def name_of(self, member: zipfile.ZipInfo) -> str:
        return f"{self._region.name}/{member.filename}"

    def peek(self, member: zipfile.ZipInfo, size: int) -> bytes:
        return next(self._blocks(member, size), b"")

    def unpacked(self, member: zipfile.ZipInfo) -> AbstractContextManager[Region]:
        return spooled(self._blocks(member, 1 << 20), member.file_size, self._source(member), "the member")

    def _source(self, member: zipfile.ZipInfo) -> Region:
        return self._region.after(member.header_offset).named(self.name_of(member))

    def _blocks(self, member: zipfile.ZipInfo, size: int) -> Iterator[bytes]:
        source = self._source(member)
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile bounds no other method
            raise source.corrupt(f"zip method {member.compress_type} is not read; unpack the file first")
        with source.parsing("the member"), self._zip.open(member) as stream:
            yield from iter(partial(stream.read, size), b"")


def pe_sections(program: Region) -> dict[bytes, Region]:
    """Empty for a file that merely starts with "MZ"."""
    header = int.from_bytes(program.peek(4, 0x3C), "little")
    if program.peek(4, header) != b"PE\0\0":
        return {}
    count, optional_size = program.unpack("6xH12xH", header, "the PE header")
    sections = {}
    for offset in range(header + 24 + optional_size, header + 24 + optional_size + 40 * count, 40):
        name, size, stored_size, start = program.unpack("8sI4xII", offset, "a section header")
        sections[name.rstrip(b"\0")] = program.part(start, min(size or stored_size, stored_size), "a section")
    return sections
