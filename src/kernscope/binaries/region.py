"""A range of a file, through which every read is checked against the bytes that are really there."""

import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any

from kernscope.errors import InputError, KernscopeError

TABLE_LIMIT = 256 << 20
"""The most that is read into memory at once: a name table, metadata or a section of debug information."""

_BLOCK = 1 << 16


@dataclass(frozen=True)
class Region:
    stream: IO[bytes]
    start: int
    size: int
    name: str
    """The file, or the member of an archive, as the user should see it."""
    unpacked_from: str = ""
    """Set when `stream` is not the file on disk: what the offsets count from."""

    def corrupt(self, problem: str, offset: int = 0) -> InputError:
        where = f"offset {self.start + offset:#x}" + (f" of {self.unpacked_from}" if self.unpacked_from else "")
        error = InputError(f"{self.name}: {problem}, at {where}")
        error.finding.facts = {"file": self.name, "offset": self.start + offset}
        return error

    def part(self, offset: int, size: int, what: str) -> "Region":
        self._check(offset, size, what)
        return Region(self.stream, self.start + offset, size, self.name, self.unpacked_from)

    def after(self, offset: int) -> "Region":
        return self.part(offset, max(0, self.size - offset), "the rest")

    def named(self, name: str) -> "Region":
        return replace(self, name=name)

    def read(self, offset: int, size: int, what: str) -> bytes:
        self._check(offset, size, what)
        if size > TABLE_LIMIT:
            raise self.corrupt(f"{what} has {size} bytes, past the limit of {TABLE_LIMIT >> 20} MiB", offset)
        self.stream.seek(self.start + offset)
        data = self.stream.read(size)
        if len(data) < size:
            raise self.corrupt("the file shrank while it was read", offset)
        return data

    def whole(self, what: str) -> bytes:
        return self.read(0, self.size, what)

    def peek(self, size: int, offset: int = 0) -> bytes:
        """Up to `size` bytes."""
        return self.read(offset, min(size, self.size - offset), "data") if offset < self.size else b""

    def unpack(self, layout: str, offset: int, what: str) -> tuple[Any, ...]:
        """Little-endian fields."""
        return struct.unpack(f"<{layout}", self.read(offset, struct.calcsize(f"<{layout}"), what))

    def blocks(self, size: int = _BLOCK) -> Iterator[bytes]:
        return (self.peek(size, offset) for offset in range(0, self.size, size))

    def skip_zeros(self, offset: int) -> int:
        """The offset of the next byte that is not padding, or the size."""
        while block := self.peek(4096, offset):
            rest = block.lstrip(b"\0")
            offset += len(block) - len(rest)
            if rest:
                break
        return offset

    def contains(self, needle: bytes) -> bool:
        return any(needle in self.peek(_BLOCK + len(needle), offset) for offset in range(0, self.size, _BLOCK))

    def open(self) -> IO[bytes]:
        """The region as a file of its own, for libraries."""
        return io.BufferedReader(_Window(self))

    @contextmanager
    def parsing(self, what: str, offset: int = 0) -> Iterator[None]:
        """Blame the file when a parser fails: pyelftools, zipfile and msgpack raise all sorts on corrupt input."""
        try:
            yield
        except KernscopeError:
            raise
        except Exception as error:
            raise self.corrupt(f"cannot read {what} ({str(error)[:120] or type(error).__name__})", offset) from error

    def _check(self, offset: int, size: int, what: str) -> None:
        if offset < 0 or size < 0 or offset + size > self.size:
            left = max(0, self.size - offset)
            raise self.corrupt(f"cut short or corrupt: {what} needs {size} bytes and {left} are left", offset)


class _Window(io.RawIOBase):
    def __init__(self, region: Region) -> None:
        self._region = region
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._region.size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        data = self._region.peek(len(buffer), self._position)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def text_at(table: bytes, offset: int = 0) -> str:
    """The string that starts at `offset` and ends at a zero byte or with the table."""
    end = table.find(b"\0", offset, offset + _BLOCK)
    return table[offset : end if end >= 0 else offset + _BLOCK].decode(errors="replace")
