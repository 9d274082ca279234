"""Build products, kept by the hash of all that went into them. Safe under concurrent and killed builds."""

import contextlib
import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from kernscope.errors import InputError

_UNUSED_SECONDS = 14 * 24 * 3600


def cache_root() -> Path:
    user_cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("KERNSCOPE_CACHE") or user_cache / "kernscope").absolute()


def digest(*parts: object) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else repr(part).encode(errors="surrogateescape")
        hashed.update(b"%d:%b" % (len(data), data))
    return hashed.hexdigest()[:24]


def cached(shelf: str, key: str, make: Callable[[Path], object], *, expires: bool = True) -> Path:
    """The folder for `key`. `make` fills an empty one at most once, and nobody sees it before it is whole."""
    entry = cache_root() / shelf / key
    try:
        if entry.is_dir():
            entry.touch()
            return entry
        entry.parent.mkdir(parents=True, exist_ok=True)
        lock = entry.with_suffix(".lock").open("w")
    except OSError as error:
        advice = "set KERNSCOPE_CACHE to a folder that you can write, on a disk with room"
        raise InputError(f"the build cache {entry.parent} cannot be written: {error.strerror}", help=advice) from error
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not entry.is_dir():
            scratch = entry.with_suffix(f".{os.getpid()}.part")  # a killed build's compiler may still write its own
            shutil.rmtree(scratch, ignore_errors=True)
            scratch.mkdir()
            try:
                make(scratch)
                scratch.rename(entry)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
            if expires:
                _drop_unused(entry.parent)
    return entry


def _drop_unused(shelf: Path) -> None:
    swept = shelf / "swept"
    if swept.exists() and swept.stat().st_mtime > time.time() - 24 * 3600:
        return
    swept.touch()
    for entry in shelf.iterdir():
        with contextlib.suppress(FileNotFoundError):  # another build finished or swept it meanwhile
            if entry.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
