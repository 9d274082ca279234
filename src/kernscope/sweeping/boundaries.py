"""Finds the shapes at which an operator's tiling changes its mind. Only host code runs, so thousands are cheap."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Sequence

from kernscope.hosting.definition import Element
from kernscope.hosting.headers import framework_numbers
from kernscope.hosting.host import ShapeRefused, TensorShape
from kernscope.hosting.process import HostCrash
from kernscope.launching.dtypes import numpy_dtype
from kernscope.launching.elements import ELEMENT_TYPES
from kernscope.operators import Operator
from kernscope.sweeping.choosing import nearest, spread
from kernscope.sweeping.job import Case, Job, Types, bytes_in
from kernscope.sweeping.running import LARGEST_CASE
from kernscope.sweeping.space import Point

Signature = tuple[object, ...]
"""The key, the block count, and then each 32-bit word of the tiling data."""

_SAMPLES = 24
_CHANGES_OF_A_WORD = 2
_CHANGES_OF_THE_KEY = 8
_MOST_WORDS = 96
_NUMBERS = {element.numpy: element.number for element in ELEMENT_TYPES}


class Boundaries:
    def __init__(self, job: Job, operator: Operator, types: Types) -> None:
        self._job = job
        self._operator = operator
        self._types = types
        self._known: dict[tuple[object, ...], Signature] = {}

    def points(self, generator: random.Random) -> Iterator[Point]:
        """Each side of each change: those of the key first, and then the others in a random order."""
        if any(each.form != "tensor" for each in self._operator.definition.inputs if each.name in self._types):
            return  # its tiling reads data, which is made only for a case that is run
        ranges = self._job.space.ranges
        anchors = [
            {name: nearest(values, 1) for name, values in ranges.items()},
            {name: values[-1] for name, values in ranges.items()},
            {name: spread(values, 0.3 + generator.random() / 2) for name, values in ranges.items()},
        ]
        lines = [(anchor, name) for anchor in anchors for name, values in ranges.items() if len(values) > 1]
        for anchor, name in lines:
            yield from self._changes(anchor, name, 0, _CHANGES_OF_THE_KEY)
        words = [(anchor, name, word) for anchor, name in lines for word in range(1, _MOST_WORDS)]
        generator.shuffle(words)
        for anchor, name, word in words:
            yield from self._changes(anchor, name, word, _CHANGES_OF_A_WORD)

    def _changes(self, anchor: Point, name: str, word: int, most: int) -> Iterator[Point]:
        values = self._job.space.ranges[name]

        def read(index: int) -> object:
            return self._signature(anchor | {name: values[index]})[word : word + 1]

        samples = sorted({round(len(values) ** (step / _SAMPLES)) - 1 for step in range(_SAMPLES + 1)})
        for after in itertools.islice(_ends_of_plateaus(read, samples), most):
            yield from (anchor | {name: values[index]} for index in (after - 1, after))

    def _signature(self, point: Point) -> Signature:
        identity = Case(point, self._types).identity
        if identity not in self._known:
            try:
                self._known[identity] = self._tiled(point)
            except (ShapeRefused, HostCrash) as error:
                self._known[identity] = (type(error),)
        return self._known[identity]

    def _tiled(self, point: Point) -> Signature:
        definition, shapes = self._operator.definition, self._job.space.shapes_at(point)
        if shapes is None or bytes_in(shapes, self._types) > LARGEST_CASE:
            return ()
        tensors = [
            [self._tensor(each.name, shape) for shape in shapes.get(each.name, [])] for each in definition.tensors
        ]
        tiled = self._operator.plan(tensors, self._job.attributes_at(definition, point)).tiled
        if not tiled:
            return ()
        return tiled.key, tiled.blocks, *(tiled.data[start : start + 4] for start in range(0, 4 * _MOST_WORDS, 4))

    def _tensor(self, name: str, shape: tuple[int, ...]) -> TensorShape:
        element = Element(_NUMBERS[self._types[name]], framework_numbers()["FORMAT_ND"])
        return TensorShape(element, shape, math.prod(shape) * numpy_dtype(self._types[name]).itemsize)


def _ends_of_plateaus(read: Callable[[int], object], samples: Sequence[int]) -> Iterator[int]:
    """Indices whose value differs from the one before, where one of the two lasts for a while.

    A tile count stays and then steps; a tile's length grows and then stays. A plain copy of an extent does neither.
    """
    for before, low, high, after in zip([-1, *samples], samples, samples[1:], [*samples[2:], -1], strict=False):
        if read(low) == read(high):
            continue
        if before >= 0 and read(before) == read(low):
            yield _last_alike(read, low, high) + 1
        elif (start := _last_alike(read, high, low)) < high or (after >= 0 and read(after) == read(high)):
            yield from dict.fromkeys([start, min(start + 1, high)])


def _last_alike(read: Callable[[int], object], start: int, other: int) -> int:
    """On the way from `start` to an index with another value, the last one that has the value of `start`."""
    while abs(other - start) > 1:
        middle = (start + other) // 2
        start, other = (middle, other) if read(middle) == read(start) else (start, middle)
    return start
