"""ROCm's split packages, whose libraries keep their device code in .kpack files."""

import msgpack  # type: ignore[import-untyped]

from kernscope.binaries.region import Region

KPACK = b"KPAK"
REFERENCE_SECTION = ".rocm_kpack_ref"
PE_REFERENCE_SECTION = b".kpackrf"


def search_paths(reference: Region) -> list[str]:
    with reference.parsing("the kpack reference"):
        unpacker = msgpack.Unpacker(reference.open())
        return [str(path) for path in unpacker.unpack()["kpack_search_paths"]]


def contents(archive: Region) -> list[tuple[str, str, int]]:
    """The bundle's name, the target and the size of each code object."""
    version, offset = archive.unpack("4xIQ", 0, "the kpack header")
    if version != 1:
        raise archive.corrupt(f"kpack file of unknown version {version}", 4)
    with archive.parsing("the kpack table", offset):
        table = msgpack.unpackb(archive.after(offset).whole("the kpack table"))["toc"]
        return [
            (str(bundle), str(target), int(entry.get("original_size", 0)))
            for bundle, targets in table.items()
            for target, entry in targets.items()
        ]
