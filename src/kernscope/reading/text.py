"""From bytes to text, without the marks that terminals and editors leave in it."""

import codecs
import re
import unicodedata
from typing import IO, cast

from kernscope.reading.prefixes import without_prefix
from kernscope.reading.unpacking import Member

_ENCODINGS = ("utf-8", "gb18030", "latin-1")
"""The first that fits a line is taken."""

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CONTROL = bytes(range(1, 7)) + bytes(range(14, 27)) + b"\0"
_COLOUR = re.compile(
    r"(?:\x1b|\^\[|\\u001[bB]|\\x1[bB]|\\033|#033|\u241b|\ufffd)\[[0-9;?]{0,24}[A-Za-z]"
    r"|\[[0-9;]{1,8}m"  # its escape was lost in a paste
    r"|\x1b[\]_][^\a\x1b\n]{0,2000}(?:\a|\x1b\\)|\x1b\(B"  # titles, links, and Buildkite's times
)
_INVISIBLE = re.compile("[\0\u200b-\u200f\u2060\ufeff]")


def as_utf8(member: Member) -> IO[bytes]:
    """The member's bytes, in an encoding whose line breaks and ASCII letters can be searched for."""
    if member.head.startswith(_UTF16_MARKS):
        return cast(IO[bytes], codecs.EncodedFile(member.stream, "utf-8", "utf-16", "replace"))
    return member.stream


def is_binary(head: bytes) -> bool:
    if head.startswith(_UTF16_MARKS):
        return False
    text = head.strip(b"\0")  # a crash can leave a run of zeros at a log's end
    return head.startswith(b"\x7fELF") or 10 * (len(text) - len(text.translate(None, _CONTROL))) > len(text)


def decoded(data: bytes) -> str:
    """Line by line, since the programs that share a log need not share an encoding."""
    return data.decode() if data.isascii() else "\n".join(map(_decoded_line, data.split(b"\n")))


def _decoded_line(line: bytes) -> str:
    if line.isascii():
        return line.decode()
    from bs4.dammit import UnicodeDammit  # slow to load, and most files are ASCII

    return UnicodeDammit(line, user_encodings=_ENCODINGS).unicode_markup or ""


def plain(text: str) -> str:
    """Without colour or invisible marks, and with ordinary spaces."""
    text = _COLOUR.sub("", text)
    if text.isascii() and "\0" not in text:
        return text
    return _INVISIBLE.sub("", text).replace("\xa0", " ").replace("\u3000", " ")


def clean_lines(text: str) -> list[str]:
    """Plain, with ASCII punctuation, and without a job runner's prefixes. Every line keeps its number."""
    lines = (plain(without_prefix(line)) for line in re.split(r"\r{0,2}\n|\r", plain(text)))
    normal = (unicodedata.normalize("NFKC", line).replace("\ufffd", "").replace("\t", " ").rstrip() for line in lines)
    return list(normal) if text else []
