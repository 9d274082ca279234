"""The shapes that a sweep may try: each tensor's extents are expressions over ranges."""

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

from kernscope.errors import UsageError

Point = dict[str, int]
"""A value for each variable."""
Shapes = dict[str, list[tuple[int, ...]]]
"""By tensor. Only a dynamic one has more than one."""

DEFAULT_RANGE = range(1, 1025)
_LARGEST = 2**40
_RANGE = re.compile(r"(-?\d{1,13})\.\.(-?\d{1,13})(?::([1-9]\d{0,12}))?")
_LISTED = re.compile(r"-?\d{1,13}(,-?\d{1,13})*")
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


@dataclass(frozen=True)
class Space:
    extents: tuple[tuple[str, str], ...]
    """A tensor's name, and its extents as the user wrote them."""
    ranges: dict[str, Sequence[int]]
    """Each in rising order."""

    @classmethod
    def parsed(cls, shapes: Sequence[str], ranges: Sequence[str]) -> Self:
        extents = tuple(pair(word, "--shape", "x=R,C") for word in shapes)
        given = {name: _range(text) for name, text in (pair(word, "--range", "C=1..4096") for word in ranges)}
        used = dict.fromkeys(name for _, text in extents for name in variables_in(text))
        return cls(extents, dict.fromkeys(used, DEFAULT_RANGE) | given)

    def shapes_at(self, point: Point) -> Shapes | None:
        """None if an extent is negative or has no value there."""
        shapes: Shapes = {}
        for name, text in self.extents:
            try:
                shape = evaluated(text, point)
            except ZeroDivisionError:
                return None
            if not all(0 <= extent <= _LARGEST for extent in shape):
                return None
            shapes.setdefault(name, []).append(shape)
        return shapes


def pair(word: str, option: str, example: str) -> tuple[str, str]:
    name, sign, text = word.partition("=")
    if not sign or not name.strip().isidentifier():
        raise UsageError(f"`{option} {word}` has no name", help=f"write `{option} {example}`")
    return name.strip(), text.strip()


def variables_in(text: str) -> list[str]:
    return [node.id for part in _parts(text) for node in ast.walk(part) if isinstance(node, ast.Name)]


def evaluated(text: str, point: Mapping[str, int]) -> tuple[int, ...]:
    return tuple(_value(part, point) for part in _parts(text))


@cache
def _parts(text: str) -> list[ast.expr]:
    try:
        listed = ast.parse(f"[{text}]", mode="eval").body
        if isinstance(listed, ast.List) and all(map(_is_arithmetic, listed.elts)):
            return listed.elts
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        pass
    raise UsageError(f"`{text}` is not a list of extents", help="write numbers, names and + - * / %, as in `R,2*C`")


def _is_arithmetic(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return type(node.op) in _OPERATORS and _is_arithmetic(node.left) and _is_arithmetic(node.right)
    return isinstance(node, ast.Name) or (isinstance(node, ast.Constant) and type(node.value) is int)


def _value(node: ast.expr, point: Mapping[str, int]) -> int:
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_value(node.left, point), _value(node.right, point))
    return point[node.id] if isinstance(node, ast.Name) else int(ast.literal_eval(node))


def _range(text: str) -> Sequence[int]:
    if _LISTED.fullmatch(text):
        return sorted(set(map(int, text.split(","))))
    found = _RANGE.fullmatch(text)
    if not found or int(found[1]) > int(found[2]):
        raise UsageError(f"`{text}` is not a range", help="write 1..4096, or 16..4096:16 for a step, or 1,7,64")
    return range(int(found[1]), int(found[2]) + 1, int(found[3] or 1))
