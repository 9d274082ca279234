"""The containers in which clang keeps one piece of code for each target."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kernscope.binaries.region import Region, text_at
from kernscope.binaries.unpacking import COMPRESSED_BUNDLE, CompressedBundle

BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
OFFLOAD_BINARY = b"\x10\xff\x10\xad"

_MOST_ENTRIES = 4096
_LONGEST_ID = 1024
# The environment field may be absent, empty or `unknown`, and target IDs have hyphens of their own.
_AMD_ENTRY = re.compile(r"[^-]+-(?:amdgcn|spirv64)-[^-]*-[^-]*(?:-(?:unknown)?(?=-))?(?:-(?P<target>.*))?", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    id: str
    content: Region

    @property
    def target(self) -> str | None:
        """What the ID states, which may be nothing; None for the host's entry and for other vendors'."""
        match = _AMD_ENTRY.fullmatch(self.id)
        return (match["target"] or "") if match else None


@dataclass(frozen=True)
class Bundle:
    entries: list[Entry]
    packed: Region | None = None
    """The compressed bundle that the entries came from."""


def read_bundles(region: Region) -> Iterator[Bundle]:
    """Walk bundles that lie one after another. A compressed one can be read until the next is asked for."""
    offset = 0
    # Older compilers end the section with one more byte.
    while (offset := region.skip_zeros(offset)) < region.size - 1:
        rest = region.after(offset)
        if rest.peek(4) == COMPRESSED_BUNDLE:
            compressed = CompressedBundle(rest)
            with compressed.unpacked() as plain:
                yield Bundle(_plain_bundle(plain)[0], compressed.region)
            offset += compressed.region.size
        else:
            entries, size = _plain_bundle(rest)
            yield Bundle(entries)
            offset += size


def _plain_bundle(region: Region) -> tuple[list[Entry], int]:
    """The entries and the size, which is not stored."""
    magic, count = region.unpack("24sQ", 0, "a bundle's header")
    if magic != BUNDLE:
        raise region.corrupt("corrupt: an offload bundle should start here")
    if not 0 < count <= _MOST_ENTRIES:
        raise region.corrupt(f"corrupt: a bundle states {count} entries, and the limit is {_MOST_ENTRIES}", 24)
    entries, position, end = [], 32, 0
    for _ in range(count):
        offset, size, id_size = region.unpack("QQQ", position, "a bundle entry")
        if not 0 < id_size <= _LONGEST_ID:
            raise region.corrupt(f"corrupt: a bundle entry's ID states {id_size} bytes", position + 16)
        entry_id = text_at(region.read(position + 24, id_size, "a bundle entry's ID"))
        entries.append(Entry(entry_id, region.part(offset, size, f"the entry `{entry_id}`")))
        position += 24 + id_size
        end = max(end, offset + size)
    if sum(entry.content.size for entry in entries) > end:
        raise region.corrupt("corrupt: the entries of a bundle overlap")
    return entries, max(end, position)


def read_offload_binaries(region: Region) -> Bundle:
    """The images of clang's new offload driver, which has a header for each and no bundle around them."""
    entries, offset = [], 0
    while (offset := region.skip_zeros(offset)) < region.size:
        magic, version, size, entry = region.unpack("4sIQQ", offset, "an offload binary's header")
        if magic != OFFLOAD_BINARY or version != 1 or size < 32:
            raise region.corrupt("corrupt, or an offload binary of a version other than 1", offset)
        binary = region.part(offset, size, "an offload binary")
        kind, strings, count, image, image_size = binary.unpack("2xH4xQQQQ", entry, "an offload binary's entry")
        if count > _MOST_ENTRIES:
            raise binary.corrupt(f"corrupt: an offload binary states {count} strings", entry)
        places = binary.unpack(f"{2 * count}Q", strings, "an offload binary's strings")
        words = [text_at(binary.peek(_LONGEST_ID, place)) for place in places]
        facts = dict(zip(words[::2], words[1::2], strict=True))
        entry_id = f"{'openmp' if kind == 1 else 'hip'}-{facts.get('triple')}--{facts.get('arch', '')}"
        entries.append(Entry(entry_id, binary.part(image, image_size, "an offload image")))
        offset += size
    return Bundle(entries)
