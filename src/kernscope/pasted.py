"""Short reports from other tools, as people save and paste them."""

import re
import sys
import unicodedata
from pathlib import Path

from kernscope.errors import InputError

PASTE_LIMIT = 16 << 20

_COLOUR = re.compile(r"(?:\x1b|\^\[|\\u001[bB]|\\x1[bB]|\\033|#033|\u241b)\[[0-9;?]{0,24}[A-Za-z]")
_INVISIBLE = re.compile("[\0\u200b-\u200f\u2060\ufeff\ufffd]")


def read_pasted(path: Path) -> list[str]:
    """The lines of a file, or of standard input for `-`. Raises InputError if it is empty or too large."""
    if str(path) == "-":
        data = sys.stdin.buffer.read(PASTE_LIMIT + 1)
    else:
        with path.open("rb") as stream:
            data = stream.read(PASTE_LIMIT + 1)
    if len(data) > PASTE_LIMIT:
        raise InputError(f"{path}: larger than the limit of {PASTE_LIMIT >> 20} MiB", help="give only the report")
    if not data.strip():
        raise InputError(f"{path}: the file is empty")
    return pasted_lines(data.decode(errors="replace"))


def pasted_lines(text: str) -> list[str]:
    """Without colour or invisible marks, and with plain spaces and punctuation. Every line keeps its number."""
    text = _COLOUR.sub("", unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)))
    return [line.replace("\t", " ").rstrip() for line in re.split(r"\r{0,2}\n|\r", text)] if text else []
