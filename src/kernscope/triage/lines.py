"""From bytes to the few lines that can matter. Hyperscan finds them, so that Python never sees the rest."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import hyperscan

from kernscope.reading.text import decoded, plain

LONGEST_LINE = 1 << 20
_CHUNK = 1 << 18
_WINDOW = 8192
_OVERLAP = 1024
_QUIET = re.compile(rb"\[(?:INFO|DEBUG|EVENT)\] [A-Z_]+\(|:[34]:")
"""The chatter of the vendors' own loggers."""

_BREAK = re.compile(r"\r|(?:\\{1,4}r)?\\{1,4}n|#012")
_ESCAPE = re.compile(r"\\{1,4}([\"'t])")


@dataclass(frozen=True)
class Trigger:
    """A piece of text that makes a line worth reading."""

    text: str
    caseless: bool = False
    any_level: bool = False

    def spellings(self) -> set[bytes]:
        """In each encoding that a log may have, and with the spaces of a web page."""
        return {self.text.encode(), self.text.encode("gb18030"), self.text.replace(" ", "\xa0").encode()}


class LineFinder:
    def __init__(self, triggers: Sequence[Trigger]) -> None:
        self._any_level = [trigger.any_level for trigger in triggers]
        self._database = hyperscan.Database()
        spelled = [(index, data) for index, trigger in enumerate(triggers) for data in trigger.spellings()]
        self._database.compile(
            expressions=[data for _, data in spelled],
            ids=[index for index, _ in spelled],
            flags=[hyperscan.HS_FLAG_CASELESS if triggers[index].caseless else 0 for index, _ in spelled],
            literal=True,
        )

    def triggers_in(self, text: str) -> set[int]:
        return {index for index, _ in self._hits(text.encode())}

    def lines(self, stream: IO[bytes], thin: Callable[[bytes], bytes] = bytes) -> Iterator[tuple[int, bytes]]:
        """Each line that holds a trigger, with its number. An overlong one comes in overlapping pieces.

        `thin` sees each block first, and may empty lines in it, but not the last.
        """
        number, rest = 1, b""
        while True:
            fresh = stream.read(_CHUNK)
            block = thin(rest + fresh)
            end = block.rfind(b"\n") + 1 if fresh else len(block)
            if end or not fresh:
                rest = block[end:]
            elif len(block) < LONGEST_LINE:
                rest = block
                continue
            else:
                end, rest = len(block), block[-_OVERLAP:]
            counted = stop = 0
            for index, hit in self._hits(block):
                if hit <= stop or hit > end:
                    continue
                start = block.rfind(b"\n", 0, hit - 1) + 1
                if not self._any_level[index] and _QUIET.match(block, start):
                    continue
                stop = block.find(b"\n", hit - 1, end) + 1 or end
                number += _newlines(block[counted:start])
                counted = start
                yield number, block[start:stop]
            if not fresh:
                return
            number += _newlines(block[counted:])

    def _hits(self, data: bytes) -> list[tuple[int, int]]:
        hits: list[tuple[int, int]] = []
        self._database.scan(data, lambda index, _start, end, _flags, _context: hits.append((index, end)))
        return hits


def _newlines(data: bytes) -> int:
    return len(data) - len(data.replace(b"\n", b""))  # `replace` uses memchr and is five times as fast as `count`


def messages(line: bytes) -> Iterator[str]:
    """The messages in one line, without colour: a block escaped into JSON, or a progress bar, holds many."""
    text = plain(decoded(line)).rstrip()
    for part in _BREAK.split(text) if "\\" in text or "\r" in text or "#012" in text else (text,):
        if "\\" in part:
            part = _ESCAPE.sub(lambda match: "\t" if match[1] == "t" else match[1], part)
        for start in range(0, max(len(part) - _OVERLAP, 1), _WINDOW - _OVERLAP):
            yield part[start : start + _WINDOW]
