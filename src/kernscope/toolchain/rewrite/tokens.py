"""The parts of a preprocessed file that are the user's or their toolkit's, as tokens, and edits to them."""

import bisect
import os
import re
from collections import defaultdict
from collections.abc import Iterator

from kernscope.report import Location
from kernscope.report.source import located
from kernscope.toolchain.layout import TOOLKIT_FOLDER, UNSEEN, is_ours

_LINE_MARKER = re.compile(r'^# (?P<line>\d+) "(?P<file>.*)"(?: \d)*\n', re.MULTILINE)
_TOKEN = re.compile(
    r"""^\#.*
    | (?:u8|[uUL])?R"(?P<fence>[^(\s]*)\([\s\S]*?\)(?P=fence)"
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
    | \.?\d(?:[eEpP][+-]|[\w.'])*
    | [\w$\x80-\xff]+
    | <<< | << | <= | :: | -> | \.\.\. | \+\+ | -- | && | \|\| | [-+*/!=]=
    | \S""",
    re.VERBOSE | re.MULTILINE | re.ASCII,
)
_CLOSER = {"(": ")", "[": "]", "{": "}"}


class Source:
    """Indexing gives a token's text, or "" outside the file, so that patterns need no bounds checks."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[tuple[int, int]] = []
        self._tokens: list[str] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        self._partner: dict[int, int] = {}
        self._edits: dict[int, str] = {}
        opened: list[int] = []
        self._markers = list(_LINE_MARKER.finditer(text))
        for start, end in _user_stretches(self._markers, len(text)):
            for match in _TOKEN.finditer(text, start, end):
                token, index = match[0], len(self._tokens)
                if token[0] == "#":
                    continue
                self._tokens.append(token)
                self._spans.append(match.span())
                self._places[token].append(index)
                if token in _CLOSER:
                    opened.append(index)
                elif opened and token == _CLOSER[self._tokens[opened[-1]]]:
                    self._partner[index] = opened.pop()
                    self._partner[self._partner[index]] = index

    def __getitem__(self, index: int) -> str:
        return self._tokens[index] if 0 <= index < len(self._tokens) else ""

    def __len__(self) -> int:
        return len(self._tokens)

    def find(self, *tokens: str) -> list[int]:
        return sorted(index for token in tokens for index in self._places.get(token, ()))

    def vocabulary(self) -> list[str]:
        return list(self._places)

    def words(self, start: int, end: int) -> list[str]:
        return self._tokens[start:end]

    def spelling(self, start: int, end: int) -> str:
        """These tokens on one line, with a space only where the source has one."""
        gap = [index > start and self._spans[index][0] > self._spans[index - 1][1] for index in range(start, end)]
        return "".join(" " * spaced + token for spaced, token in zip(gap, self.words(start, end), strict=True))

    def partner(self, bracket: int) -> int:
        """The other bracket of a pair. An unpaired one is its own partner: the compiler will say what is wrong."""
        return self._partner.get(bracket, bracket)

    def level(self, start: int, step: int = 1) -> Iterator[int]:
        """Indices from `start` on, jumping over what brackets hold, until the brackets around `start` end."""
        index = start
        while self[index]:
            yield index
            other = self.partner(index)
            if (other - index) * step < 0:
                return
            index = other + step

    def scan(self, start: int, *stops: str, step: int = 1) -> int | None:
        return next((index for index in self.level(start, step) if self[index] in stops), None)

    def angle_partner(self, bracket: int) -> int:
        step, depth = (1 if self[bracket] == "<" else -1), 0
        for index in self.level(bracket, step):
            depth += step * {"<": 1, ">": -1}.get(self[index], 0)
            if depth == 0:
                return index
        return bracket

    def split(self, opener: int, closer: int) -> list[range]:
        """The comma-separated parts of a parameter list."""
        parts, start, depth = [], opener + 1, 0
        for index in self.level(start):
            if index >= closer:
                break
            depth += {"<": 1, ">": -1}.get(self[index], 0)
            if self[index] == "," and depth <= 0:
                parts.append(range(start, index))
                start, depth = index + 1, 0
        return [*parts, range(start, closer)] if start < closer else parts

    def current(self, index: int) -> str:
        return self._edits.get(index, self[index])

    def replace(self, index: int, text: str) -> None:
        self._edits[index] = text

    def prepend(self, index: int, text: str) -> None:
        self.replace(index, f"{text} {self.current(index)}")

    def append(self, index: int, text: str) -> None:
        self.replace(index, f"{self.current(index)} {text}")

    def append_unseen(self, index: int, text: str) -> None:
        """Adds code that belongs to none of the user's lines, so that no report or breakpoint lands in it."""
        file, line = self.place(index)
        self.append(index, f'\n# 1 "{UNSEEN}"\n{text}\n# {line} "{file}"\n')

    def place(self, index: int) -> tuple[str, int]:
        """A token's line, and its file as the preprocessor spells it."""
        position = self._spans[index][0]
        marker = self._marker(index)
        return marker["file"], int(marker["line"]) + self._text.count("\n", marker.end(), position)

    def file(self, index: int) -> str:
        return self._marker(index)["file"]

    def _marker(self, index: int) -> re.Match[str]:
        return self._markers[bisect.bisect(self._markers, self._spans[index][0], key=re.Match.end) - 1]

    def location(self, index: int) -> Location:
        file, line = self.place(index)
        return located(unescaped(file), line)

    def erase(self, start: int, end: int) -> None:
        for index in range(start, end):
            self.replace(index, "")

    def edited(self) -> str:
        parts, done = [], 0
        for index, text in sorted(self._edits.items()):
            start, end = self._spans[index]
            parts += [self._text[done:start], text]
            done = end
        return "".join([*parts, self._text[done:]])


def unescaped(file: str) -> str:
    """From the preprocessor's spelling of a file name."""
    return os.fsdecode(file.encode("latin-1").decode("unicode_escape").encode("latin-1"))


def is_name(token: str) -> bool:
    return token.isidentifier()


def _user_stretches(markers: list[re.Match[str]], length: int) -> Iterator[tuple[int, int]]:
    start = None
    for marker in markers:
        if start is not None:
            yield start, marker.start()
        start = marker.end() if TOOLKIT_FOLDER in marker["file"] or not is_ours(marker["file"]) else None
    if start is not None:
        yield start, length
