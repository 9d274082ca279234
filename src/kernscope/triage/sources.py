"""Files, folders and archives as named streams of log text. Nothing is unpacked to disk."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, Self, cast

DEEPEST_NESTING = 4
MOST_MEMBERS = 200_000
LARGEST_INNER_ZIP = 32 << 20
EXPANSION_FLOOR = 1 << 30
EXPANSION_RATIO = 200
_LARGEST_TAR_HEADER = 1 << 20
_HEAD = 4096

_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
}
_CONTROL = bytes(range(1, 7)) + bytes(range(14, 27)) + b"\0"
_NOT_LOGS = {".py", ".pyc", ".c", ".cc", ".cpp", ".h", ".hpp", ".cce", ".asc", ".hip", ".sh", ".md", ".html", ".sarif"}
_OWN_FILES = (b'{\n  "schema": ', b'{\n  "format": "kernscope')
# What the standard library's readers raise for cut, corrupt, encrypted or unsupported data.
_BROKEN = (
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)


class _PastLimitError(Exception):
    """Ends the reading of the whole archive, not just of one member."""


@dataclass
class Tally:
    """What was read, and what could not be."""

    logs: int = 0
    size: int = 0
    skipped: int = 0
    problems: list[tuple[str, str]] = field(default_factory=list)
    """The name of each file that could not be read in full, and why."""

    def merge(self, other: "Tally") -> None:
        self.logs += other.logs
        self.size += other.size
        self.skipped += other.skipped
        self.problems += other.problems


def files_under(folder: Path, tally: Tally) -> Iterator[Path]:
    def complain(error: OSError) -> None:
        tally.problems.append((error.filename, reason(error)))

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=complain, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if name != ".git")
        for path in (Path(parent, name) for name in sorted(names)):
            if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113  # a pipe would block for ever
                yield path


def reason(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return f"cut short or corrupt ({error})"


class Unpacker:
    """Hands each log inside one input to `read`, and notes in `tally` what it could not."""

    def __init__(self, read: Callable[[str, IO[bytes]], None], tally: Tally, advance: Callable[[int], None]) -> None:
        self._read = read
        self._tally = tally
        self._advance = advance
        self._packed = self._expanded = self._members = 0

    def unpack(self, name: str, file: IO[bytes], *, named: bool) -> None:
        """An empty or binary file is a problem if the user `named` it, and is passed over in a folder."""
        logs, problems = self._tally.logs, len(self._tally.problems)
        try:
            why_not = self._guarded(name, lambda: self._top(name, file, named))
        except _PastLimitError as error:
            self._tally.problems.append((name, str(error)))
            return
        if named and (logs, problems) == (self._tally.logs, len(self._tally.problems)):
            self._tally.problems.append((name, why_not or "the archive holds no log"))

    def _top(self, name: str, file: IO[bytes], named: bool) -> str:
        head = file.read(_HEAD)
        if head.startswith(b"PK\3\4") and file.seekable():
            self._count_packed(file.seek(0, os.SEEK_END))
            return self._zip(name, file, 1)
        return self._open(name, _Counted(file, self._count_packed, head), 0, named)

    def _guarded(self, name: str, job: Callable[[], str]) -> str:
        try:
            return job()
        except _BROKEN as error:
            self._tally.problems.append((name, reason(error)))
            return ""

    def _open(self, name: str, raw: "_Counted", depth: int, named: bool = False) -> str:
        """Read whatever this is, and return why it is no log, if it is none."""
        if depth > DEEPEST_NESTING:
            raise _PastLimitError(f"archives are nested more than {DEEPEST_NESTING} deep, which is the limit")
        head = raw.head()
        stream = cast(IO[bytes], raw)
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                return self._open(name, _Counted(decompress(stream), self._count_expanded), depth + 1, named)
        if head.startswith(b"PK\3\4"):
            if len(whole := stream.read(LARGEST_INNER_ZIP + 1)) > LARGEST_INNER_ZIP:
                raise _PastLimitError(f"a zip in an archive or a pipe is over {LARGEST_INNER_ZIP >> 20} MiB; unpack it")
            return self._zip(name, io.BytesIO(whole), depth + 1)
        if head[257:262] == b"ustar":
            return self._tar(name, stream, depth)
        if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            stream = cast(IO[bytes], codecs.EncodedFile(stream, "utf-8", "utf-16", "replace"))
        elif why_not := _why_no_log(name, head, named):
            self._tally.skipped += 1
            return why_not
        self._tally.logs += 1
        try:
            self._read(name, stream)
        finally:
            self._tally.size += raw.count
        return ""

    def _tar(self, name: str, stream: IO[bytes], depth: int) -> str:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_BoundedHeader, bufsize=1 << 16) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # it would keep every header
                self._count_member()
                if member.isfile() and (content := archive.extractfile(member)):
                    problems = len(self._tally.problems)
                    self._member(f"{name}/{member.name}", content, depth + 1, member.issparse())
                    if len(self._tally.problems) > problems and not _reaches_end(content):
                        break
        return ""

    def _zip(self, name: str, file: IO[bytes], depth: int) -> str:
        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                self._count_member()
                inner = f"{name}/{member.filename}"
                try:
                    content = archive.open(member)
                except _BROKEN as error:
                    self._tally.problems.append((inner, "encrypted" if member.flag_bits & 1 else reason(error)))
                else:
                    self._member(inner, content, depth, expands=True)
        return ""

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


def _reaches_end(content: IO[bytes]) -> bool:
    """Whether the archive itself is sound up to the end of a member that was not."""
    try:
        while content.read(1 << 18):
            pass
    except _BROKEN:
        return False
    return True


def _why_no_log(name: str, head: bytes, named: bool) -> str:
    text = head.removeprefix(codecs.BOM_UTF8).strip(b"\0")  # a crash can leave a run of zeros at a log's end
    if not text.strip() and len(head) < _HEAD:
        return "the file is empty"
    if head.startswith(b"\x7fELF") or 10 * (len(text) - len(text.translate(None, _CONTROL))) > len(text):
        return "this is a binary file, not a log"
    if not named and (Path(name).suffix in _NOT_LOGS or head.startswith(_OWN_FILES) or "/__MACOSX/" in name):
        return "not a log"
    return ""


class _BoundedHeader(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Self:
        header = super().frombuf(buf, encoding, errors)
        if not header.isfile() and header.size > _LARGEST_TAR_HEADER:  # tarfile reads long names into memory
            raise _PastLimitError(f"a header is over {_LARGEST_TAR_HEADER >> 20} MiB, which is the limit")
        return header


class _Counted:
    """A stream whose start can be looked at, and which reports how much is read from it."""

    def __init__(self, source: IO[bytes], report: Callable[[int], None], ahead: bytes = b"") -> None:
        self._source = source
        self._report = report
        self._ahead = ahead
        self.count = 0

    def head(self) -> bytes:
        self._ahead = self._ahead or self._source.read(_HEAD)
        return self._ahead

    def read(self, size: int) -> bytes:
        data, self._ahead = self._ahead[:size], self._ahead[size:]
        data += self._source.read(size - len(data))
        self.count += len(data)
        self._report(len(data))
        return data

    def seekable(self) -> bool:
        return False
