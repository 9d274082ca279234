"""simpler's `kernel_entry(args)`: a 64-bit slot for each argument, where a tensor is a pointer to its description."""

import numbers
import re
import struct
from collections.abc import Sequence
from ctypes import LittleEndianStructure, c_int32, c_uint8, c_uint32, c_uint64
from pathlib import Path

from kernscope.errors import UsageError
from kernscope.launching.arguments import Structure, array_in
from kernscope.launching.elements import described

ENTRY = "kernel_entry"
ADAPTED_ENTRY = "kernscope_kernel_entry"
_SLOTS = 48
_MOST_AXES = 5
_DTYPES = (
    *("float32", "float16", "int32", "int16", "int8", "uint8"),
    *("bfloat16", "int64", "uint64", "uint16", "uint32", "bool"),
)
_NO_TASK = 2**64 - 1
_CORES = {"aiv": "__vector__", "aic": "__cube__", "mix": "__mix__(1, 2)"}


class _Tensor(LittleEndianStructure):
    _fields_ = (
        ("address", c_uint64),
        ("bytes", c_uint64),
        ("owning_task", c_uint64),
        ("start_offset", c_uint64),
        ("version", c_int32),
        ("axes", c_uint32),
        ("dtype", c_uint8),
        ("shape", c_uint32 * _MOST_AXES),
        ("cached_extent", c_uint64),
        ("strides", c_uint32 * _MOST_AXES),
        ("padding", c_uint8 * 36),
    )


def follows_convention(source: str, entry: str | None, has_kernels: bool) -> bool:
    named = entry == ENTRY or (entry is None and not has_kernels)
    return named and bool(re.search(rf"\bvoid\s+{ENTRY}\s*\([^()]*\bint64_t\s*\*\s*\w+\s*\)\s*\{{", source))


def adapter(source: Path) -> str:
    """A kernel that calls theirs. The folder's name says which cores it is for; elsewhere its instructions do."""
    return f"""
__global__ {_CORES.get(source.parent.name, "")} void {ADAPTED_ENTRY}(int64_t* args) {{
  int32_t local[64] = {{int32_t(get_block_idx()), int32_t(get_block_num())}};
  int32_t global[16] = {{int32_t(get_subblockid())}};
  int64_t slots[{_SLOTS + 2}];
  for (int slot = 0; slot < {_SLOTS}; ++slot) slots[slot] = args[slot];
  slots[{_SLOTS}] = reinterpret_cast<int64_t>(local);
  slots[{_SLOTS + 1}] = reinterpret_cast<int64_t>(global);
  {ENTRY}(slots);
}}
"""


def packed(arguments: Sequence[object]) -> Structure:
    if len(arguments) > _SLOTS:
        raise UsageError(f"`{ENTRY}` takes at most {_SLOTS} arguments, not {len(arguments)}")
    slots, tensors = bytearray(8 * _SLOTS), {}
    for slot, argument in enumerate(arguments):
        if isinstance(argument, numbers.Integral):
            struct.pack_into("<Q", slots, 8 * slot, int(argument) % 2**64)
        elif isinstance(argument, numbers.Real):
            struct.pack_into("<f", slots, 8 * slot, float(argument))
        else:
            tensors[8 * slot] = _tensor(argument, slot)
    return Structure(bytes(slots), tensors)


def _tensor(argument: object, slot: int) -> Structure:
    array = array_in(argument)
    if array is None or array.dtype.name not in _DTYPES or array.ndim > _MOST_AXES:
        wanted = f"a number, or an array of up to {_MOST_AXES} dimensions in one of {', '.join(_DTYPES)}"
        raise UsageError(f"argument {slot + 1} of `{ENTRY}` is {described(argument)}", help=f"pass {wanted}")
    strides = [array[(slice(0, 1),) * (axis + 1)].size for axis in range(array.ndim)]
    tensor = _Tensor(bytes=array.nbytes, owning_task=_NO_TASK, axes=array.ndim, dtype=_DTYPES.index(array.dtype.name))
    tensor.cached_extent = array.size
    tensor.shape[: array.ndim] = array.shape
    tensor.strides[: array.ndim] = strides
    return Structure(bytes(tensor), {_Tensor.address.offset: argument})
