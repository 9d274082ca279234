"""The ways to pass device memory to a kernel."""

import numbers
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from kernscope.errors import UsageError
from kernscope.launching.arrays import Array, as_array
from kernscope.launching.elements import described

LARGEST_BUFFER = 64 << 30
_NO_SHAPES = 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class Output:
    array: Array
    defined: bool
    """Whether the kernel starts from the array's contents."""
    partial: bool = False


@dataclass(frozen=True, eq=False)
class Workspace:
    size: int


@dataclass(frozen=True, eq=False)
class Structure:
    """Device memory that points to other arguments."""

    data: bytes
    pointers: Mapping[int, object] = field(default_factory=dict)
    """The address of each is added to the 64-bit word at its offset."""


def out(array: Any, *, partial: bool = False) -> Output | list[Any]:
    """An output, or a list of them: it starts undefined on the device, and is filled in place after the launch.

    Bytes that the launch never writes are an error. With `partial` they are not, and the array keeps what it held.
    """
    return _output(array, defined=False, partial=partial)


def inout(array: Any) -> Output | list[Any]:
    """An array, or a list of them, that the kernel reads and writes; it is updated in place after the launch."""
    return _output(array, defined=True)


def workspace(size: int = 0) -> Workspace:
    """`size` bytes of undefined scratch memory. The system workspace comes on top, as in an operator project."""
    if not isinstance(size, numbers.Integral) or not 0 <= size <= LARGEST_BUFFER:
        raise UsageError(f"a workspace takes a byte count from 0 to {LARGEST_BUFFER}, not {described(size)}")
    return Workspace(int(size))


def array_in(argument: object) -> Array | None:
    return argument.array if isinstance(argument, Output) else as_array(argument)


def tensor_list(items: Sequence[object], what: str) -> Structure:
    """A dynamic input or output as ListTensorDesc reads it: where the pointers start, the shapes, the pointers."""
    shapes = []
    for item in items:
        if (array := array_in(item)) is None:
            advice = "a list stands for several tensors; for one, pass a NumPy array"
            raise UsageError(f"the list for {what} holds {described(item)}", help=advice)
        shapes.append(array.shape or (1,))
    if len(set(map(len, shapes))) == 1:
        words = [word for index, shape in enumerate(shapes) for word in (len(shape) | index << 32, *shape)]
    else:  # the format has one rank for all, or no shapes
        words = [len(items) << 32, _NO_SHAPES]
    start = 8 * (1 + len(words))
    data = struct.pack(f"<{1 + len(words)}Q", start, *words) + bytes(8 * len(items))
    return Structure(data, {start + 8 * index: item for index, item in enumerate(items)})


def _output(value: Any, defined: bool, partial: bool = False) -> Output | list[Any]:
    if isinstance(value, list | tuple) and all(as_array(item) is not None for item in value):
        return [_output(item, defined, partial) for item in value]
    name = "inout" if defined else "out"
    array = as_array(value)
    if array is None:
        raise UsageError(f"`{name}` takes an array or a list of arrays, not {described(value)}")
    if not array.flags.writeable:
        raise UsageError(f"`{name}` fills its array in place, but this one is read-only", help="pass a copy")
    return Output(array, defined, partial)
