"""Arrays that share memory on the host share it on the device, so that an in-place call is checked as one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kernscope.errors import UsageError
from kernscope.launching.arrays import Array, byte_count

_MOST_OVERLAP_WORK = 1 << 20


@dataclass(frozen=True, eq=False)
class Passed:
    array: Array
    name: str
    is_output: bool


@dataclass
class Group:
    """Arrays in one allocation."""

    offsets: dict[Passed, int]
    size: int


def shared_allocations(arrays: Sequence[Passed]) -> list[Group]:
    """One group for each set of two or more arrays that overlap."""
    groups = [_laid_out(cluster) for cluster in _clusters(arrays) if len(cluster) > 1]
    return [group for group in groups if group]


def _clusters(arrays: Sequence[Passed]) -> list[list[Passed]]:
    """A sweep over the addresses, since a dynamic input can have thousands of arrays."""
    done: list[list[Passed]] = []
    active: list[list[Passed]] = []
    for each in sorted((each for each in arrays if each.array.size), key=lambda each: _extent(each.array)):
        joined, apart = [each], []
        for cluster in active:
            if all(_extent(other.array)[1] <= _extent(each.array)[0] for other in cluster):
                done.append(cluster)
            elif any(_overlap(each.array, other.array) for other in cluster):
                joined = cluster + joined
            else:
                apart.append(cluster)
        active = [*apart, joined]
    return done + active


def _laid_out(cluster: list[Passed]) -> Group | None:
    if len({_view(each.array) for each in cluster}) == 1:
        return Group(dict.fromkeys(cluster, 0), byte_count(cluster[0].array))
    if all(_is_as_on_the_device(each.array) for each in cluster):
        start = min(_extent(each.array)[0] for each in cluster)
        end = max(_extent(each.array)[1] for each in cluster)
        return Group({each: _extent(each.array)[0] - start for each in cluster}, end - start)
    if not any(each.is_output for each in cluster):
        return None
    names = " and ".join(dict.fromkeys(f"`{each.name}`" for each in cluster))
    raise UsageError(
        f"the arrays for {names} share memory, but have different strides, which device memory cannot have",
        help="pass contiguous views for an in-place call, and otherwise a copy",
    )


def _extent(array: Array) -> tuple[int, int]:
    start = end = array.__array_interface__["data"][0]
    for length, stride in zip(array.shape, array.strides, strict=True):
        start += min(0, (length - 1) * stride)
        end += max(0, (length - 1) * stride)
    return start, end + array.itemsize


def _overlap(first: Array, second: Array) -> bool:
    try:
        return np.shares_memory(first, second, max_work=_MOST_OVERLAP_WORK)  # type: ignore[arg-type]
    except np.exceptions.TooHardError:
        return True


def _view(array: Array) -> object:
    return _extent(array), array.shape, array.strides, array.dtype


def _is_as_on_the_device(array: Array) -> bool:
    return array.flags.c_contiguous and array.dtype.isnative and byte_count(array) == array.nbytes
