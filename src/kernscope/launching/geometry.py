"""What stands between `<<<` and `>>>`."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass

from kernscope.chips import Chip
from kernscope.errors import BadLaunch
from kernscope.launching.elements import described
from kernscope.toolchain.rewrite.thread_form import ThreadForm

MOST_BLOCKS = 65535
MOST_THREADS = 2048

Extents = int | Sequence[int]
"""A count, or up to three of them: x, y and z."""


@dataclass(frozen=True)
class Geometry:
    grid: tuple[int, ...]
    threads: tuple[int, ...]
    """All 0 unless the kernel is all threads."""
    dynamic_ub: int


def geometry_of(
    kernel: str, form: ThreadForm, chip: Chip, blocks: Extents, threads: Extents | None, dynamic_ub: int
) -> Geometry:
    if not chip.thread_cache and (threads is not None or dynamic_ub):
        raise BadLaunch(f"the {chip.name} has no threads and no dynamic UB", help="choose the chip 950")
    size = whole_number(dynamic_ub, 0, chip.buffers["UB"].capacity, "the size of dynamic UB")
    if threads is None and form == "all":
        advice = "pass `threads=256`, or `--threads 256` on the command line"
        raise BadLaunch(f"`{kernel}` is all threads, and the launch does not say how many a block has", help=advice)
    if threads is None:
        return Geometry((whole_number(blocks, 1, MOST_BLOCKS, "the block count"), 1, 1), (0, 0, 0), size)
    if form == "none":
        advice = "leave the threads out: an Ascend C kernel starts its own, with `asc_vf_call`"
        raise BadLaunch(f"`{kernel}` is not all threads, so its launch takes no count of them", help=advice)
    grid = _extents(blocks, MOST_BLOCKS, "the block count")
    return Geometry(grid, _extents(threads, MOST_THREADS, "a block's count of threads"), size)


def whole_number(value: object, low: int, high: int, what: str) -> int:
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        raise BadLaunch(f"{what} is a whole number from {low} to {high}, not {described(value)}")
    return int(value)


def _extents(given: Extents, most: int, what: str) -> tuple[int, ...]:
    counts = list(given) if isinstance(given, tuple | list) else [given]
    if not 1 <= len(counts) <= 3:
        raise BadLaunch(f"{what} has one to three extents, not {len(counts)}")
    extents = [whole_number(count, 1, most, what) for count in counts]
    whole_number(math.prod(extents), 1, most, what)
    return (*extents, 1, 1)[:3]
