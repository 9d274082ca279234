"""Which shapes to try, the likeliest to fail first."""

import bisect
import itertools
import math
import random
from collections.abc import Iterator, Sequence

from kernscope.sweeping.space import Point, Space

_ALIGNMENTS = (8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 65536)
_MOST_REPEATS = 255
_MOST_CORNERS = 16


def edges_of(values: Sequence[int], cores: Sequence[int]) -> list[int]:
    """The ends of a range, and each side of the alignments, the core counts and the limit of a repeat count."""
    marks = [*_ALIGNMENTS, *cores, *(2 * each for each in cores), 64 * _MOST_REPEATS, 128 * _MOST_REPEATS]
    near = {mark + step for mark in marks for step in (-1, 0, 1)} | {0, 1, 2, 3}
    return sorted({values[0], values[-1], *(nearest(values, each) for each in near)})


def nearest(values: Sequence[int], wanted: float) -> int:
    return values[min(bisect.bisect_left(values, wanted), len(values) - 1)]


def spread(values: Sequence[int], fraction: float) -> int:
    """Evenly on a logarithmic scale."""
    return values[round(math.pow(len(values), fraction)) - 1]


def corners(space: Space) -> Iterator[Point]:
    ends = [dict.fromkeys([values[0], nearest(values, 1), values[-1]]) for values in space.ranges.values()]
    for chosen in itertools.islice(itertools.product(*ends), _MOST_CORNERS):
        yield dict(zip(space.ranges, chosen, strict=True))


def scattered(space: Space, cores: Sequence[int], generator: random.Random) -> Iterator[Point]:
    """Without end. Half of the values are edges, and some others are multiples of an alignment or a core count."""
    edges = {name: edges_of(values, cores) for name, values in space.ranges.items()}

    def chosen(name: str, values: Sequence[int]) -> int:
        kind = generator.random()
        if kind < 0.5:
            return generator.choice(edges[name])
        value = spread(values, generator.random()) if generator.random() < 0.6 else generator.choice(values)
        unit = generator.choice([*_ALIGNMENTS[:6], *cores])
        return nearest(values, value // unit * unit) if kind < 0.7 and value > unit else value

    while True:
        yield {name: chosen(name, values) for name, values in space.ranges.items()}
