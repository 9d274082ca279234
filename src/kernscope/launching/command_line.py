"""A launch's arguments as words on a command line, with arrays in .npy files."""

import contextlib
import json
import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from kernscope.errors import InputError, UsageError
from kernscope.files import replacing, reserve
from kernscope.launching.arguments import LARGEST_BUFFER, inout, out, workspace
from kernscope.launching.arrays import Array, random_array, to_bytes
from kernscope.launching.dtypes import numpy_dtype, storable
from kernscope.launching.elements import element_named
from kernscope.launching.kernel import Kernel
from kernscope.launching.tiling import Tiling

_FORMS = (
    "write FILE.npy, FILE.bin, a number, null, random:DTYPE:SHAPE, out:FILE.npy:DTYPE:SHAPE, "
    "inout:FILE.npy:RESULT.npy, workspace:BYTES, tiling:NAME=VALUE,... or tiling:FILE.json, or list:WORD,..."
)
_LARGEST_JSON = 1 << 20
_FIELD_START = re.compile(r",\s*(?=[A-Za-z_][\w.]*\s*=)")


class Words:
    """The arguments that the words stand for, and the files that their outputs go to."""

    def __init__(self, kernel: Kernel | None, words: Sequence[str]) -> None:
        self._kernel = kernel
        self._outputs: dict[Path, Array] = {}
        self.arguments = [self._argument(word) for word in words]

    def save_outputs(self) -> list[Path]:
        for path, array in self._outputs.items():
            with replacing(path) as scratch, scratch.open("wb") as file:
                to_bytes(array).tofile(file) if path.suffix == ".bin" else np.save(file, storable(array))
        return list(self._outputs)

    def _argument(self, word: str) -> object:
        form, _, rest = word.partition(":")
        match form, rest.rsplit(":", 2):
            case "null", [""]:
                return None
            case "out" | "partial", [file, dtype, shape]:
                return out(self._output(Path(file), _empty(dtype, shape)), partial=form == "partial")
            case "inout", [given, result]:
                return inout(self._output(Path(result), self._array(Path(given)).copy()))
            case "workspace", [size] if isinstance(count := _number(size or "0"), int):
                return workspace(count)
            case "random", [dtype, shape]:
                empty = _empty(dtype, shape)
                return random_array(np.random.default_rng(len(self._outputs)), empty.shape, empty.dtype)
            case "tiling", _ if self._kernel:
                return _tiling(self._kernel, rest)
            case "list", _:
                return [self._argument(item) for item in rest.split(",")]
        if (number := _number(word)) is not None:
            return number
        if form in ("out", "partial", "inout", "workspace") or not word.endswith((".npy", ".bin")):
            raise UsageError(f"`{word}` is not an argument for a kernel", help=_FORMS)
        return self._array(Path(word)) if word.endswith(".npy") else self._array(Path(word)).tobytes()

    def _array(self, path: Path) -> Array:
        if path.stat().st_size > LARGEST_BUFFER:
            raise InputError(f"{path}: the file is larger than the limit of {LARGEST_BUFFER >> 30} GiB")
        if path.suffix == ".bin":
            return np.fromfile(path, np.uint8)
        try:
            array: Array = np.lib.format.open_memmap(path, mode="r")
        except (ValueError, EOFError) as error:
            advice = "NumPy cannot load the float8_e5m2 that it saves; save `array.view(np.uint8)`" * (
                "f1" in str(error)
            )
            raise InputError(f"{path}: not a whole .npy file of numbers", notes=[str(error)], help=advice) from error
        return array

    def _output(self, path: Path, array: Array) -> Array:
        if not path.parent.is_dir() or path.is_dir():
            raise InputError(f"{path}: an output cannot be written there", help="name a file in a folder that exists")
        reserve(path, f"output {len(self._outputs) + 1} of the kernel")
        self._outputs[path] = array
        return array


def _tiling(kernel: Kernel, text: str) -> Tiling:
    named = re.fullmatch(r"(?:([\w:]+):)?(.*)", text, re.DOTALL)
    struct, given = named.groups() if named else (None, text)
    if "=" not in given and given:
        return kernel.tiling(struct, **_fields_in(Path(given)))
    fields = (field.partition("=") for field in _FIELD_START.split(given) if field)
    return kernel.tiling(struct, **{name.strip(): _field_value(name, value) for name, _, value in fields})


def _fields_in(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        text = file.read(_LARGEST_JSON)
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not JSON of at most 1 MiB", notes=[str(error)]) from error
    if not isinstance(fields, dict):
        raise InputError(f"{path}: a tiling file holds one JSON object, with a key for each field")
    return fields


def _number(word: str) -> int | float | complex | None:
    if word in ("true", "false"):
        return word == "true"
    for parse in (partial(int, base=0), float, complex):
        with contextlib.suppress(ValueError):
            return parse(word)
    return None


def _field_value(name: str, text: str) -> Any:
    if (number := _number(text.strip())) is not None:
        return number
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise UsageError(f"`{text}` is no value for the field `{name}`", help="write a number, or [1,2,3]") from None


def _empty(dtype: str, shape: str) -> Array:
    element = element_named(dtype)
    try:
        kind = numpy_dtype(element.numpy if element else dtype)
    except (TypeError, ValueError, SyntaxError):
        raise UsageError(f"`{dtype}` is not a dtype", help="write float16, bfloat16, float32, int32, ...") from None
    if not re.fullmatch(r"\d{1,12}(x\d{1,12}){0,31}", shape):
        raise UsageError(f"`{shape}` is not a shape", help="write 1024, or 8x128")
    extents = [int(extent) for extent in shape.split("x")]
    try:
        if math.prod(filter(None, extents)) * kind.itemsize > LARGEST_BUFFER:
            raise MemoryError
        return np.zeros(extents, kind)
    except MemoryError:
        raise UsageError(f"an output of {shape} {dtype} is too large for this machine or for the device") from None
