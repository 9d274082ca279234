"""The files that a path stands for, and their contents."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO

from kernscope.errors import InputError
from kernscope.reading.text import as_utf8, clean_lines, decoded, is_binary
from kernscope.reading.unpacking import Member, unpack

STANDARD_INPUT = "-"
LARGEST_REPORT = 16 << 20


def opened(path: str | Path) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if str(path) == STANDARD_INPUT else Path(path).open("rb")


def files_under(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """In a fixed order. Links are followed, each folder once."""
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=on_error, followlinks=True):
        if (real := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if name != ".git")
        for path in (Path(parent, name) for name in sorted(names)):
            if os.path.isfile(path) or not os.path.exists(path):  # noqa: PTH110, PTH113  # a pipe would block for ever
                yield path


def read_each(path: Path, read: Callable[[Member], None]) -> None:
    """For a reader that needs all of its input. Raises InputError for what cannot be read."""
    try:
        with opened(path) as file:
            problems = unpack(str(path), file, read)
    except OSError as error:
        raise InputError.from_os_error(error) from error
    if problems:
        first, *others = (f"{name}: {why}" for name, why in problems[:10])
        raise InputError(first, notes=others)


def read_reports(path: Path) -> dict[str, list[str]]:
    """The clean lines of a short report from another tool, or of each one in an archive, by name."""
    reports: dict[str, list[str]] = {}
    room = LARGEST_REPORT

    def read(member: Member) -> None:
        nonlocal room
        if is_binary(member.head):
            if not member.in_archive:
                raise InputError(f"{path}: this is a binary file, not a report")
            return
        data = as_utf8(member).read(room + 1)
        room -= len(data)
        if room < 0:
            raise InputError(
                f"{path}: larger than the limit of {LARGEST_REPORT >> 20} MiB", help="give only the report"
            )
        if data.strip():
            reports[member.name] = clean_lines(decoded(data))

    read_each(path, read)
    if not reports:
        raise InputError(f"{path}: the file is empty")
    return reports


def read_report(path: Path) -> list[str]:
    return [line for lines in read_reports(path).values() for line in lines]
