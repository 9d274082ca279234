"""Archives and compressed files as named streams, known by their content. Nothing is unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any, Self, cast

import zstandard

DEEPEST_NESTING = 4
MOST_MEMBERS = 200_000
LARGEST_INNER_ZIP = 32 << 20
EXPANSION_FLOOR = 1 << 30
EXPANSION_RATIO = 200
HEAD = 4096
_LARGEST_TAR_HEADER = 1 << 20
_ZIP = b"PK\3\4"

Problem = tuple[str, str]
"""The name of a file that could not be read in full, and why."""

# What the readers raise for cut, corrupt, encrypted or unsupported data.
_BROKEN = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zlib.error, lzma.LZMAError, zstandard.ZstdError, tarfile.TarError, zipfile.BadZipFile),
)


@dataclass(frozen=True)
class Member:
    """A file that is neither an archive nor compressed."""

    name: str
    head: bytes
    """Its first bytes, which `stream` still holds."""
    stream: IO[bytes]
    in_archive: bool


class _ZstdFrames(io.RawIOBase):
    """zstandard's own stream reader takes a cut file for a whole one."""

    _STEP = 1024  # zstd can grow 32,000 times, so a small step bounds what one call returns

    def __init__(self, packed: IO[bytes]) -> None:
        self._packed = packed
        self._decompressor = zstandard.ZstdDecompressor()
        self._frame = self._decompressor.decompressobj()
        self._plain = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._plain:
            data = (self._frame.eof and self._frame.unused_data) or self._packed.read(self._STEP)
            if not data and self._frame.eof:
                return 0
            if not data:
                raise EOFError("it ends in the middle of a zstd frame")
            if self._frame.eof:
                self._frame = self._decompressor.decompressobj()
            self._plain = memoryview(self._frame.decompress(data))
        size = min(len(buffer), len(self._plain))
        buffer[:size], self._plain = self._plain[:size], self._plain[size:]
        return size


_DECOMPRESSORS: dict[re.Pattern[bytes], Callable[[IO[bytes]], Any]] = {
    re.compile(rb"\x1f\x8b"): gzip.open,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)"): bz2.open,
    re.compile(rb"\xfd7zXZ\0|\]\0\0"): lzma.open,
    re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"): lambda packed: io.BufferedReader(_ZstdFrames(packed)),
}
_NOT_OPENED = {
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    b"\x04\x22\x4d\x18": "LZ4",
    b"\x1f\x9d": "compress (.Z)",
}


def is_packed(head: bytes) -> bool:
    """Whether a file that starts so is compressed, or is a tar archive."""
    return any(magic.match(head) for magic in _DECOMPRESSORS) or _is_tar(head) or head.startswith(tuple(_NOT_OPENED))


def reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"cut short or corrupt ({error})"


def unpack(
    name: str, file: IO[bytes], read: Callable[[Member], None], advance: Callable[[int], None] = lambda _: None
) -> list[Problem]:
    """Hand each file inside this one to `read`, or this one itself. `advance` is told of the bytes read from `file`."""
    return _Unpacker(read, advance).unpack(name, file)


class _PastLimitError(Exception):
    """Ends the reading of the whole archive, not just of one member."""


class _Unpacker:
    def __init__(self, read: Callable[[Member], None], advance: Callable[[int], None]) -> None:
        self._read = read
        self._advance = advance
        self._problems: list[Problem] = []
        self._packed = self._expanded = self._members = 0

    def unpack(self, name: str, file: IO[bytes]) -> list[Problem]:
        try:
            self._guarded(name, lambda: self._top(name, file))
        except _PastLimitError as error:
            self._problems.append((name, str(error)))
        return self._problems

    def _top(self, name: str, file: IO[bytes]) -> None:
        head = file.read(HEAD)
        if head.startswith(_ZIP) and file.seekable():
            self._count_packed(file.seek(0, os.SEEK_END))
            self._zip(name, file, 1)
        else:
            self._open(name, _Counted(file, self._count_packed, head), 0)

    def _guarded(self, name: str, job: Callable[[], None]) -> None:
        try:
            job()
        except _BROKEN as error:
            self._problems.append((name, reason(error)))

    def _open(self, name: str, raw: "_Counted", depth: int) -> None:
        if depth > DEEPEST_NESTING:
            raise _PastLimitError(f"archives are nested more than {DEEPEST_NESTING} deep, which is the limit")
        head = raw.head()
        stream = cast(IO[bytes], raw)
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if magic.match(head)), None)
        if decompress:
            self._open(name, _Counted(decompress(stream), self._count_expanded), depth + 1)
        elif head.startswith(_ZIP):
            if len(whole := stream.read(LARGEST_INNER_ZIP + 1)) > LARGEST_INNER_ZIP:
                raise _PastLimitError(f"a zip in an archive or a pipe is over {LARGEST_INNER_ZIP >> 20} MiB; unpack it")
            self._zip(name, io.BytesIO(whole), depth + 1)
        elif _is_tar(head):
            self._tar(name, stream, depth)
        elif form := next((form for magic, form in _NOT_OPENED.items() if head.startswith(magic)), None):
            self._problems.append((name, f"it is packed with {form}, which is not read; unpack it first"))
        else:
            self._read(Member(name, head, stream, in_archive=self._members > 0))

    def _tar(self, name: str, stream: IO[bytes], depth: int) -> None:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedHeader, bufsize=1 << 16) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep every header
                self._count_member()
                if member.isfile() and (content := archive.extractfile(member)):
                    problems = len(self._problems)
                    self._member(f"{name}/{member.name}", content, depth + 1, member.issparse())
                    if len(self._problems) > problems and not _reaches_end(content):
                        break

    def _zip(self, name: str, file: IO[bytes], depth: int) -> None:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                self._count_member()
                inner = f"{name}/{member.filename}"
                if member.is_dir() or "/__MACOSX/" in inner:
                    continue
                try:
                    content = archive.open(member)
                except _BROKEN as error:
                    self._problems.append((inner, "encrypted" if member.flag_bits & 1 else reason(error)))
                else:
                    self._member(inner, content, depth, expands=True)

    def _member(self, name: str, content: IO[bytes], depth: int, expands: bool) -> None:
        counted = _Counted(content, self._count_expanded if expands else lambda _: None)
        self._guarded(name, lambda: self._open(name, counted, depth))

    def _count_packed(self, size: int) -> None:
        self._packed += size
        self._advance(size)

    def _count_expanded(self, size: int) -> None:
        self._expanded += size
        if self._expanded > max(EXPANSION_FLOOR, EXPANSION_RATIO * self._packed):
            limit = f"{EXPANSION_FLOOR >> 20} MiB and {EXPANSION_RATIO} times its size"
            raise _PastLimitError(f"it expands to more than {limit}, which is the limit; unpack it first")

    def _count_member(self) -> None:
        self._members += 1
        if self._members > MOST_MEMBERS:
            raise _PastLimitError(f"it has more than {MOST_MEMBERS} members, which is the limit")


def _is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def _reaches_end(content: IO[bytes]) -> bool:
    """Whether the archive itself is sound up to the end of a member that was not."""
    try:
        while content.read(1 << 18):
            pass
    except _BROKEN:
        return False
    return True


class _CheckedHeader(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        """tarfile takes a cut or damaged header for the archive's end, and reads long names into memory."""
        if len(buf) < tarfile.BLOCKSIZE:
            raise EOFError("the archive stops before its end mark")
        try:
            header = super().frombuf(buf, encoding, errors)
        except tarfile.HeaderError as error:
            if any(buf):
                raise ValueError(f"a member's header: {error}") from error
            raise
        if not header.isfile() and header.size > _LARGEST_TAR_HEADER:
            raise _PastLimitError(f"a header is over {_LARGEST_TAR_HEADER >> 20} MiB, which is the limit")
        return header


class _Counted:
    """A stream whose start can be looked at, and which reports how much is read from it."""

    def __init__(self, source: IO[bytes], report: Callable[[int], None], ahead: bytes = b"") -> None:
        self._source = source
        self._report = report
        self._ahead = ahead
        self._position = 0

    def head(self) -> bytes:
        self._ahead = self._ahead or self._source.read(HEAD)
        return self._ahead

    def read(self, size: int = -1) -> bytes:
        if size < 0:
            return b"".join(iter(lambda: self.read(1 << 20), b""))
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        data += self._source.read(size - len(data))
        self._position += len(data)
        self._report(len(data))
        return data

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return False
