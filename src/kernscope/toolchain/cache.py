"""Build products, kept by the hash of all that went into them. Safe under concurrent and killed builds."""

import contextlib
import errno
import fcntl
import hashlib
import json
import os
import shutil
import time
import zlib
from collections.abc import Callable
from pathlib import Path

from kernscope.errors import InputError

_UNUSED_SECONDS = 14 * 24 * 3600
_CONTENTS = ".contents.json"


def cache_root() -> Path:
    return Path(os.environ.get("KERNSCOPE_CACHE") or _user_cache()).absolute()


def _user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "kernscope").absolute()


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode(errors="surrogateescape")
        hashed.update(b"%d:%b" % (len(data), data))
    return hashed.hexdigest()[:24]


def cached(shelf: str, key: str, make: Callable[[Path], object], *, expires: bool = True) -> Path:
    """The folder for `key`. `make` fills an empty one, and nobody sees it before it is whole.

    A folder that has been damaged since is made again.
    """
    for entry in _places(shelf, key):
        if _is_whole(entry):
            with contextlib.suppress(OSError):  # it may be another user's
                os.utime(entry)
            return entry
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        lock = entry.with_suffix(".lock").open("w")
    except OSError as error:
        advice = "set KERNSCOPE_CACHE to a folder that you can write, on a disk with room"
        raise InputError(f"the build cache {entry.parent} cannot be written: {error.strerror}", help=advice) from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_whole(entry):
            _fill(entry, make)
            if expires:
                _drop_unused(entry.parent)
    return entry


def is_cached(shelf: str, key: str) -> bool:
    return any(map(_is_whole, _places(shelf, key)))


def _places(shelf: str, key: str) -> list[Path]:
    """What a read-only cache lacks goes to the user's own."""
    root = cache_root()
    read_only = any(folder.is_dir() and not os.access(folder, os.W_OK) for folder in (root, root / shelf))
    return [each / shelf / key for each in ([root, _user_cache()] if read_only else [root])]


def _fill(entry: Path, make: Callable[[Path], object]) -> None:
    scratch = entry.with_suffix(f".{os.getpid()}.part")  # a killed build's compiler may still write its own
    _remove(scratch)
    scratch.mkdir()
    try:
        make(scratch)
        files = [Path(parent, name) for parent, _, names in os.walk(scratch) for name in names]
        contents = {str(file.relative_to(scratch)): [file.stat().st_mtime_ns, _checksum(file)] for file in files}
        (scratch / _CONTENTS).write_text(json.dumps(contents))
        _remove(entry)
        scratch.rename(entry)
    except OSError as error:
        if error.errno == errno.ENOSPC:
            raise InputError.disk_full() from error
        raise
    finally:
        _remove(scratch)


def _is_whole(entry: Path) -> bool:
    """A file is read only if its time has changed, as it may in a cache that CI has restored."""
    try:
        contents = json.loads((entry / _CONTENTS).read_bytes())
        for name, (modified, (size, crc)) in contents.items():
            status = (entry / name).stat()
            if status.st_size != size or (status.st_mtime_ns != modified and _checksum(entry / name) != [size, crc]):
                return False
    except (OSError, ValueError):
        return False
    return True


def _checksum(file: Path) -> list[int]:
    data = file.read_bytes()
    return [len(data), zlib.crc32(data)]


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _drop_unused(shelf: Path) -> None:
    swept = shelf / "swept"
    if swept.exists() and swept.stat().st_mtime > time.time() - 24 * 3600:
        return
    swept.touch()
    for entry in shelf.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another build finished or swept it meanwhile
            if entry.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                _remove(entry)
