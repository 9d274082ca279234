"""The values under one `DumpTensor:` header: finding them among other lines, and turning them into numbers."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import pairwise

import numpy as np

from kernscope.dumps import layouts
from kernscope.dumps.elements import Array, ElementType

_ELLIPSIS = re.compile(r"\.{3,}|…+")
_VALUE_TEXT = re.compile(r"(?:[-+0-9.,\[\] \t?…naife]++|NaN|NAN|Inf|INF|E(?=[-+]\d)|true|false)*+")
_LIST_START = re.compile(r"[\[ \t]*+(?:[-+\w.?]++ *, *){2}")
_BARE_ROW = re.compile(r"[-+]?(?:\d|nan|inf|\?|\.{3}|…)")
_BRACKET = re.compile(r"[\[\]]")
_TRUTH = {"true": "1", "false": "0"}


class UnreadableError(ValueError):
    """Says what is wrong with a tensor's text."""


@dataclass
class Listing:
    """A tensor's values as words."""

    words: list[str]
    shape: tuple[int, ...]
    gap: int | None
    missing: int
    """How many `-` fill a shape that is larger than the dump."""


def find_listing(lines: Iterable[str], count: int | None, at_end: bool) -> Listing:
    """Gather the lines that hold values. `at_end` says that the input stops, with no line break, after the last."""
    pieces: list[str] = []
    rows: list[str] = []
    depth, elided = 0, False
    for line in map(str.strip, lines):
        run = match[0] if (match := _VALUE_TEXT.match(line)) else ""
        if not depth and not run.startswith("["):
            if _ELLIPSIS.fullmatch(line) and not rows:
                elided = True
            elif _BARE_ROW.match(run) and ("," in run or (run == line and (rows or count == 1))):
                rows.append(run if run == line else run.rpartition(" ")[0])
                if run != line:
                    break
            elif rows and line:
                break
            continue
        if rows:
            break
        if (end := _closing(run, depth)) is not None:
            if depth or "," in run[:end] or run == line or count == 1:  # not a log's `[3] ...`
                return _listing("".join(pieces) + run[:end], shaped=True)
        elif run == line and (_BRACKET.search(run) or "," in run or _ELLIPSIS.fullmatch(run)):
            # Only commas part values: a terminal or a log may break a line in the middle of a number.
            pieces.append(run)
            depth += run.count("[") - run.count("]")
        elif _LIST_START.match(line) and _LIST_START.match(run):
            raise UnreadableError(f"other text breaks into its values at `{line[len(run) :][:20]}`")
    if rows:
        listing = _listing(",".join(rows), shaped=False)
        if at_end and listing.gap is None and len(listing.words) != count:
            raise UnreadableError("the input ends inside its values")
        return listing
    if not pieces:
        if elided:
            return Listing([], (), 0, 0)
        raise UnreadableError("no values follow its header")
    listing = _listing("".join(pieces), shaped=False)
    if listing.gap is None and (at_end or len(listing.words) != count):
        raise UnreadableError(f"its values stop after {len(listing.words)}, with no closing bracket")
    return listing


def to_numbers(words: list[str], element: ElementType | None) -> tuple[Array, Array | None, bool]:
    """The values, which of them are undefined, and whether any had to be rounded by more than printing explains."""
    undefined = None
    if layouts.UNDEFINED in words:
        undefined = np.array([word == layouts.UNDEFINED for word in words])
        words = ["0" if word == layouts.UNDEFINED else word for word in words]
    dtype = np.dtype(element.held_as if element else np.float64)
    if dtype.kind in "iub":
        try:
            integers = np.array(_integers(words), np.uint8 if dtype.kind == "b" else dtype)
        except OverflowError:
            raise UnreadableError(f"a value does not fit {dtype.name}") from None
        return integers.view(dtype), undefined, False
    try:
        exact = np.array(list(map(float, words)))
    except ValueError:
        raise UnreadableError(f"`{next(filter(_is_no_number, words))[:40]}` is not a number") from None
    with np.errstate(all="ignore"):
        if element and element.name == "float8_e8m0fnu":  # has no zero, which is how its small values print
            exact[exact == 0] = 2.0**-127
        values = exact.astype(dtype)
        held = values.astype(np.float64)
        spelt_out = all(words[index][-1].isalpha() for index in np.flatnonzero(np.isinf(exact)))
        if not spelt_out or (np.isfinite(exact) != np.isfinite(held)).any():
            raise UnreadableError(f"a value does not fit {dtype.name}")
        rounded = np.abs(held - exact) > layouts.PRINT_ERROR + 1e-5 * np.abs(exact)
    return values, undefined, bool(rounded.any())


def _integers(words: list[str]) -> list[int]:
    try:
        return list(map(int, words))
    except ValueError:
        return [_whole_number(_TRUTH.get(word, word)) for word in words]


def _whole_number(word: str) -> int:
    try:
        number = Decimal(word)
        if number.is_finite() and number.adjusted() < 20 and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    raise UnreadableError(f"`{word[:40]}` is not an integer of its type")


def _is_no_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return True
    return False


def _closing(text: str, depth: int) -> int | None:
    for bracket in _BRACKET.finditer(text):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    return None


def _listing(text: str, shaped: bool) -> Listing:
    head, *rest = _ELLIPSIS.split(text) if "..." in text or "…" in text else [text]
    words = _words(head)
    gap = len(words) if rest else None
    words += _words(",".join(rest))
    shape = _shape(text, len(words)) if shaped and not rest else ()
    total = len(words)
    while words and words[-1] == layouts.MISSING:
        words.pop()
    return Listing(words, shape, None if gap is None else min(gap, len(words)), total - len(words))


def _words(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.replace("[", ",").replace("]", ",").split(","))))


def _shape(text: str, count: int) -> tuple[int, ...]:
    """Each level's extent is the ratio of the lists one level down to the lists on it."""
    lists = [0] * (layouts.MAX_RANK + 1)
    depth = 0
    for bracket in _BRACKET.findall(text):
        if bracket == "[":
            if depth == layouts.MAX_RANK:
                raise UnreadableError(f"its brackets are nested over {layouts.MAX_RANK} deep")
            lists[depth] += 1
        depth += 1 if bracket == "[" else -1
    counts = [*filter(None, lists), count]
    shape = tuple(inner // outer for outer, inner in pairwise(counts))
    if len(shape) == 1:
        return ()
    if math.prod(shape) != count:
        raise UnreadableError("its rows differ in length")
    return shape
