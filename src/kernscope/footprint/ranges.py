"""Reads the marks of kernscope/footprint.h, and the ranges of their values, out of g++'s dump."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from kernscope.chips.hardware import SPACES
from kernscope.toolchain.rewrite.tokens import unescaped

_MARK = re.compile(r'__asm__ __volatile__\("# kernscope mark" :  : "X" (.*)\);')
_RANGE = re.compile(r"# RANGE (?P<bounds>.*)\n(?:\s*# (?!\S+ = PHI).*\n)*\s*(?:# )?(?P<name>\S+) = ")
_INTERVAL = re.compile(r"\[(-?\d+|-INF)(?:\(OVF\))?, (-?\d+|\+INF)(?:\(OVF\))?\]")
_DEFINITION = re.compile(r"^\s*(?:# )?(\S+_\d+) = (.*)", re.MULTILINE)
_NAME = re.compile(r"[\w.$]*_\d+(?:\(D\))?")
# A range this wide comes from a type, not from a guard.
_WIDEST_BOUND = 1 << 31


class Role(IntEnum):
    FIXED = 0
    CARVED = 1
    """By an allocator."""
    OBJECT = 2
    """Placed by the compiler. Its base is its alignment."""
    DYNAMIC_AREA = 3
    THREADS = 4
    """No binding: threads start."""


@dataclass(frozen=True)
class Interval:
    low: int
    high: int

    @property
    def constant(self) -> bool:
        return self.low == self.high

    def moved(self, by: int) -> "Interval":
        return Interval(self.low + by, self.high + by)


@dataclass(frozen=True)
class Mark:
    """One copy of a binding in the optimised code. A value is None where nothing bounds it."""

    file: str
    line: int
    space: str
    end: Interval | None
    size: Interval | None
    limit: Interval | None
    depends_on: str
    role: Role = Role.FIXED
    key: str = ""
    kernel: str = ""
    """The symbol of the instance that it lies in; empty in a function that was not inlined."""
    shift: int = 0
    """What has been added to `end` for the objects that lie before the buffers."""
    room: int = 0
    """Where it must end if the kernel starts threads; 0 if it starts none."""
    room_is_certain: bool = False
    """Whether that holds for every launch that has this binding."""


def marks_in(dump: str) -> Iterator[Mark]:
    for function in re.split(r"^;; Function ", dump, flags=re.MULTILINE):
        if operands := _MARK.findall(function):
            code = _Function(function)
            yield from (code.mark(each.split(', "X" ')) for each in operands)


def kernels_in(dump: str) -> set[str]:
    return set(filter(None, map(_kernel_symbol, re.split(r"^;; Function ", dump, flags=re.MULTILINE))))


def _kernel_symbol(function: str) -> str:
    symbol = re.search(r"\(([^\s(]+), funcdef_no=", function)
    return symbol[1] if symbol and "# kernscope kernel" in function else ""


def assumed_in(dump: str) -> set[str]:
    return set(re.findall(r"# kernscope assumes ([\w.\[\]]+)", dump))


class _Function:
    def __init__(self, text: str) -> None:
        self._ranges = {found["name"]: found["bounds"] for found in _RANGE.finditer(text)}
        self._definitions = dict(_DEFINITION.findall(text))
        self._kernel = _kernel_symbol(text)

    def mark(self, operands: list[str]) -> Mark:
        file, line, space, end, size, limit, role, key = operands
        name = re.search(r'"(.*)"', file)
        place = (unescaped(name[1]), int(line)) if name and line.isdigit() else ("", 0)
        memory = SPACES[int(space)] if space.isdigit() else "?"
        intervals = self._interval(end), self._interval(size), self._interval(limit)
        return Mark(*place, memory, *intervals, self._root(end), Role(int(role)), key, self._kernel)

    def _interval(self, operand: str) -> Interval | None:
        if constant := re.fullmatch(r"(-?\d+)(?:\(OVF\))?", operand):
            return Interval(int(constant[1]), int(constant[1]))
        bounds = self._ranges.get(operand, "")
        numbers = [bound for pair in _INTERVAL.findall(bounds) for bound in pair]
        if not numbers or "~" in bounds or any("INF" in number for number in numbers):
            return None
        low, high = min(map(int, numbers)), max(map(int, numbers))
        return Interval(low, high) if max(-low, high) < _WIDEST_BOUND else None

    def _root(self, operand: str) -> str:
        """The source's name for the last variable on the way back from an unbounded value, if one is left."""
        named, seen = "", set()
        while operand not in seen and not operand.lstrip("-").isdigit():
            seen.add(operand)
            definition = self._definitions.get(operand, "")
            if "any_below" in definition:
                return "the block index"
            variable = re.sub(r"[.$].*|_\d+(\(D\))?$", "", operand)
            named = f"`{variable}`" if variable and variable not in ("address", "base", "bytes", "offset") else named
            loaded = re.search(r"\*|MEM|->|\[|\w \(", definition.split(" * ")[0]) and "PHI" not in definition
            sources = [] if loaded else _NAME.findall(definition)
            operand = next((name for name in sources if name not in seen and not self._is_narrow(name)), operand)
        return named

    def _is_narrow(self, name: str) -> bool:
        interval = self._interval(name)
        return interval is not None and interval.high - interval.low < 256
