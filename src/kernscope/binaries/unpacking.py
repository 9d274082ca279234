"""Decompression, within a limit and in bounded memory."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import Any

import zstandard

from kernscope.binaries.region import Region
from kernscope.errors import InputError
from kernscope.reading.unpacking import Member

UNPACKED_LIMIT = 4 << 30
"""For one compressed bundle or one member of a wheel."""

COMPRESSED_BUNDLE = b"CCOB"

_IN_MEMORY = 16 << 20
_STEP = 1024  # zstd can grow 32,000 times, so a small step bounds what one call returns
_FIELDS = {1: ("I8s", 20), 2: ("II8s", 24), 3: ("QQ8s", 32)}
_METHODS: dict[int, Any] = {0: zlib.decompressobj, 1: lambda: zstandard.ZstdDecompressor().decompressobj()}


@contextmanager
def spooled(blocks: Iterable[bytes], size: int, source: Region, what: str) -> Iterator[Region]:
    """Keep the `size` bytes that `source` unpacks to, in a temporary file if they are many."""
    if size > UNPACKED_LIMIT:
        raise source.corrupt(f"{what} unpacks to {size} bytes, past the limit of {UNPACKED_LIMIT >> 30} GiB")
    with SpooledTemporaryFile(_IN_MEMORY) as stream:
        for block in blocks:
            if stream.tell() + len(block) > size:
                raise source.corrupt(f"{what} unpacks to more than the {size} bytes that it states")
            stream.write(block)
        if stream.tell() < size:
            raise source.corrupt(f"{what} unpacks to {stream.tell()} bytes, not the {size} that it states")
        yield Region(stream, 0, size, source.name, f"{what} that starts at {source.start:#x}, once unpacked")


@contextmanager
def spooled_member(member: Member) -> Iterator[Region]:
    """For a file whose size is known only once it has been read."""
    with SpooledTemporaryFile(_IN_MEMORY) as stream:
        while block := member.stream.read(1 << 20):
            if stream.tell() + len(block) > UNPACKED_LIMIT:
                raise InputError(f"{member.name}: it unpacks to more than the limit of {UNPACKED_LIMIT >> 30} GiB")
            stream.write(block)
        yield Region(stream, 0, stream.tell(), member.name, "the file, once unpacked")


class CompressedBundle:
    """A `CCOB` at the start of a region."""

    def __init__(self, region: Region) -> None:
        version, self._method = region.unpack("HH", 4, "a compressed bundle's header")
        if version not in _FIELDS or self._method not in _METHODS:
            raise region.corrupt(f"compressed bundle of unknown version {version} or method {self._method}")
        layout, self._header_size = _FIELDS[version]
        *total, self._plain_size, self._hash = region.unpack(layout, 8, "a compressed bundle's header")
        self._sized = bool(total)
        self.region = region.part(0, total[0], "a compressed bundle") if total else region
        """Version 1 states no size, so its end is known only once it has been unpacked."""

    @contextmanager
    def unpacked(self) -> Iterator[Region]:
        with spooled(self._blocks(), self._plain_size, self.region, "the compressed bundle") as plain:
            yield plain

    def _blocks(self) -> Iterator[bytes]:
        decompressor, digest = _METHODS[self._method](), hashlib.md5(usedforsecurity=False)
        end = self._header_size
        for packed in self.region.after(end).blocks(_STEP):
            try:
                block = decompressor.decompress(packed)
            except (zlib.error, zstandard.ZstdError) as error:
                raise self.region.corrupt(f"corrupt compressed bundle ({error})", end) from error
            digest.update(block)
            yield block
            end += len(packed) - len(decompressor.unused_data)
            if decompressor.eof:
                break
        else:
            raise self.region.corrupt("cut short: a compressed bundle ends in mid-stream", end)
        if any(self._hash) and digest.digest()[:8] != self._hash:
            raise self.region.corrupt("corrupt compressed bundle (its content does not match its hash)")
        if not self._sized:
            self.region = self.region.part(0, end, "a compressed bundle")
