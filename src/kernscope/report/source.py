"""Locations in the user's source files."""

import os
from pathlib import Path

from kernscope.report.finding import Frame, Location

LINKS_FOLDER = ".self"
"""A path through a folder of this name leads over links of ours, and is shown without them."""


def shown_path(file: str) -> str:
    """Relative to the working folder, where the file lies in it."""
    path = Path(os.path.realpath(file) if f"/{LINKS_FOLDER}/" in file else os.path.normpath(file))
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def located(file: str, line: int, label: str = "", stack: tuple[Frame, ...] = ()) -> Location:
    """A location with the text of its line, if the file is still there."""
    try:
        text = Path(file).read_bytes().splitlines()[line - 1].decode("utf-8-sig", errors="replace") if line else ""
    except (OSError, IndexError):
        text = ""
    return Location(shown_path(file), line, label, stack, text)
