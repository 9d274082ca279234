"""The lists that C++ includes from device/arch, so that both languages number them alike."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent.parent / "device" / "arch"
_ROW = re.compile(r"^KERNSCOPE_\w+\((.*)\)$", re.MULTILINE)


def rows_of(name: str) -> list[list[str]]:
    """The arguments of each macro call in `name`.def."""
    text = (_FOLDER / f"{name}.def").read_text(encoding="utf-8")
    return [arguments.split(", ") for arguments in _ROW.findall(text)]


# The first stands for no memory.
SPACES = ("", *(name for (name,) in rows_of("spaces")))
PIPES = tuple(name for (name,) in rows_of("pipes"))
# In the order of kernscope::simt::State.
THREAD_STATES = ("not started", "running", "at a barrier", "at a warp call", "polling", "ended")
