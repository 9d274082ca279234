"""The user's arrays as the bytes of device memory, and back."""

from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kernscope.errors import UsageError
from kernscope.launching.dtypes import converted, name_of, numpy_dtype

Array = NDArray[Any]
Bytes = NDArray[np.uint8]

_NIBBLES = ("int4", "uint4", "float4_e2m1fn", "float4_e1m2")


def as_array(value: Any) -> Array | None:
    """A NumPy view of the value's own memory, or None if it is no array."""
    if isinstance(value, np.generic):
        return None
    if hasattr(value, "data_ptr") and hasattr(value, "stride"):
        array = _tensor_view(value)
    elif hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        array = np.asarray(value)
    elif hasattr(value, "__dlpack__"):
        array = np.from_dlpack(value)
    elif isinstance(value, bytes | bytearray | memoryview):
        array = np.frombuffer(value, np.uint8)
    else:
        return None
    if array.dtype.hasobject or array.dtype.kind in "SUMm":
        raise UsageError(f"an array of {array.dtype} cannot be device memory", help="give it a numeric dtype")
    return array


def random_array(generator: np.random.Generator, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    """Floats lie between -2 and 2. Wide integers are 0, since they are often indices; other numbers are small."""
    name = name_of(dtype)
    if "complex" in name:
        parts = generator.random((*shape, 2), np.float32) * 4 - 2
        return converted(parts.view(np.complex64)[..., 0], dtype)
    if "float" in name:
        values = np.asarray(generator.random(shape, np.float32) * 4 - 2)
        return converted(np.asarray(abs(values) + 0.125) if name == "float8_e8m0fnu" else values, dtype)
    return np.asarray(generator.integers(0, 1 if dtype.itemsize >= 4 else 2 if dtype.kind == "b" else 8, shape)).astype(
        dtype
    )


def byte_count(array: Array) -> int:
    return (array.size + 1) // 2 if name_of(array.dtype) in _NIBBLES else array.nbytes


def to_bytes(array: Array) -> Bytes:
    """Dense, row by row and little-endian; 4-bit elements go two to a byte, low nibble first."""
    dense = np.ascontiguousarray(array if array.dtype.isnative else array.astype(array.dtype.newbyteorder()))
    flat = dense.reshape(-1).view(np.uint8)
    if name_of(array.dtype) not in _NIBBLES:
        return flat
    nibbles = np.append(flat & 0xF, np.zeros(flat.size % 2, np.uint8))
    return np.asarray(nibbles[::2] | nibbles[1::2] << 4, np.uint8)


def fill_from(array: Array, data: Bytes) -> None:
    if name_of(array.dtype) in _NIBBLES:
        data = np.stack([data & 0xF, data >> 4], axis=1).reshape(-1)[: array.size]
    array[...] = data.view(array.dtype if array.dtype.isnative else array.dtype.newbyteorder()).reshape(array.shape)


def _tensor_view(tensor: Any) -> Array:
    """Goes by address, since torch's own `numpy()` refuses bfloat16 and tensors that require a gradient."""
    if tensor.device.type != "cpu":
        raise UsageError(f"a tensor on `{tensor.device}` cannot be passed", help="move it with `.cpu()`")
    try:
        dtype = numpy_dtype(str(tensor.dtype).removeprefix("torch."))
    except TypeError:
        raise UsageError(f"a tensor of {tensor.dtype} cannot be passed", help="view it as torch.uint8") from None
    if 0 in tensor.shape:
        return np.empty(tuple(tensor.shape), dtype)
    interface = {
        "version": 3,
        "data": (tensor.data_ptr(), False),
        "shape": tuple(tensor.shape),
        "strides": tuple(step * dtype.itemsize for step in tensor.stride()),
        "typestr": f"|V{dtype.itemsize}",
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=tensor)).view(dtype)
