"""Tensors that are stored in another format than ND."""

import numbers
from collections.abc import Sequence
from dataclasses import dataclass

from kernscope.errors import UsageError
from kernscope.hosting.headers import framework_numbers


@dataclass(frozen=True, eq=False)
class Formatted:
    tensor: object
    format: int
    shape: tuple[int, ...] | None


def in_format(tensor: object, format: str, shape: Sequence[int] | None = None) -> Formatted:
    """An operator's input or output whose array is laid out in this format already, such as `FRACTAL_NZ` or `NHWC`.

    `shape` is that of the tensor which it stands for, where that is not the array's own.
    """
    number = framework_numbers().get(f"FORMAT_{format}")
    if number is None:
        raise UsageError(f"`{format}` is not a format", help="name one as a definition does, without `FORMAT_`")
    if shape is None:
        return Formatted(tensor, number, None)
    if not isinstance(shape, Sequence) or not all(isinstance(each, numbers.Integral) and each >= 0 for each in shape):
        raise UsageError(f"a shape is a sequence of whole numbers, not {shape!r}")
    return Formatted(tensor, number, tuple(map(int, shape)))
