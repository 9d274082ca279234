"""Notices that a kernel's source has been edited since it was loaded."""

from collections.abc import Iterable
from pathlib import Path

from kernscope.errors import UsageError
from kernscope.toolchain.cache import cache_root, digest
from kernscope.toolchain.layout import is_ours


class Freshness:
    """A launch of the old code would say nothing about the new, and a mix of the two would be neither."""

    def __init__(self) -> None:
        self._seen: dict[Path, tuple[object, str]] = {}

    def add(self, files: Iterable[Path]) -> None:
        for file in files:
            if file not in self._seen and not is_ours(str(file)) and not _is_generated(file) and file.is_file():
                self._seen[file] = _signature(file), digest(file.read_bytes())

    def check(self) -> None:
        """A file that is gone, as a temporary one may be, has not been edited."""
        for file, (signature, contents) in self._seen.items():
            now = _signature(file)
            if now in (signature, None):
                continue
            if digest(file.read_bytes()) != contents:
                raise UsageError(f"{file} has changed since the kernel was loaded", help="call `kernscope.load` again")
            self._seen[file] = now, contents


def _is_generated(file: Path) -> bool:
    return file.is_relative_to(cache_root()) and file.resolve().is_relative_to(cache_root().resolve())


def _signature(file: Path) -> object:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
