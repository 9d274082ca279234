"""Standard streams that are closed, full, or have lost their reader."""

import errno
import io
import os
import sys
from typing import NoReturn


class _Closed(io.RawIOBase):
    """Fails when it is used and not before, since many commands need only one of the streams."""

    def __init__(self, name: str) -> None:
        self._name = name

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, _: object) -> NoReturn:
        raise OSError(errno.EBADF, f"{self._name} is closed")

    def write(self, _: object) -> NoReturn:
        raise OSError(errno.EBADF, f"{self._name} is closed")


def stand_in_for_closed_streams() -> None:
    """Each number is taken, or the next file that we open would get it, and with it a program's output."""
    if sys.stdin is None:
        _occupy(0, os.O_WRONLY)
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Closed("standard input")))
    if sys.stdout is None:
        _occupy(1, os.O_RDONLY)
        sys.stdout = io.TextIOWrapper(_Closed("standard output"), write_through=True)
    if sys.stderr is None:
        _occupy(2, os.O_WRONLY)
        sys.stderr = os.fdopen(2, "w", errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Python would try again as it exits, print a traceback and change the status to 120."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            _occupy(stream.fileno(), os.O_WRONLY)


def _occupy(number: int, mode: int) -> None:
    opened = os.open(os.devnull, mode)
    if opened != number:
        os.dup2(opened, number)
        os.close(opened)
    os.set_inheritable(number, True)
