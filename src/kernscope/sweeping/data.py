"""A case's arrays, and the user's functions that adjust and judge them."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from kernscope.errors import InputError, UsageError
from kernscope.hosting.definition import Definition
from kernscope.launching.arrays import Array, random_array
from kernscope.launching.dtypes import converted, numbers_in, numpy_dtype
from kernscope.report.source import located
from kernscope.sweeping.job import Case, Job
from kernscope.sweeping.space import Shapes

Arrays = dict[str, Any]
"""By tensor: an array, or a list of them for a dynamic one."""


def input_arrays(
    job: Job, definition: Definition, case: Case, shapes: Shapes, attributes: Mapping[str, object]
) -> Arrays:
    """The same for the same seed and shapes."""
    generator = np.random.default_rng([job.options.seed, *(extent for each in shapes.values() for extent in each[0])])

    def made(shape: tuple[int, ...], dtype: np.dtype[Any], steers_tiling: bool) -> Array:
        if job.reference and dtype.kind in "iu" and not steers_tiling:  # zeros would prove little
            return np.asarray(generator.integers(-8 if dtype.kind == "i" else 0, 9, shape)).astype(dtype)
        return random_array(generator, shape, dtype)

    arrays: Arrays = {}
    for tensor in (each for each in definition.inputs if each.name in shapes):
        dtype = numpy_dtype(case.types[tensor.name])
        listed = [made(shape, dtype, tensor.form != "tensor") for shape in shapes[tensor.name]]
        arrays[tensor.name] = listed if tensor.dynamic else listed[0]
    if not job.inputs:
        return arrays
    given = call(job.inputs, {"rng": generator, **case.point, **attributes, **arrays})
    if not isinstance(given, dict) or not given.keys() <= arrays.keys():
        raise UsageError(
            f"`{job.inputs[1]}` must return a dict of inputs", help=f"its keys are among {', '.join(arrays)}"
        )
    for name, value in given.items():
        dtype = numpy_dtype(case.types[name])
        is_list = isinstance(arrays[name], list)
        arrays[name] = (
            [converted(np.asarray(item), dtype) for item in value] if is_list else converted(np.asarray(value), dtype)
        )
    return arrays


def call(function: tuple[Path, str], values: Mapping[str, object]) -> Any:
    """It is given those of the values that it names."""
    loaded = loaded_function(*function)
    parameters = inspect.signature(loaded).parameters
    takes_all = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    named = {name: _computable(value) for name, value in values.items() if takes_all or name in parameters}
    try:
        with np.errstate(all="ignore"):
            return loaded(**named)
    except Exception as error:
        raise _failure(*function, error, f"it may take {', '.join(values)}") from None


def _computable(value: object) -> object:
    """NumPy cannot compute with a tagged type, so the function gets its values."""
    if isinstance(value, list):
        return list(map(_computable, value))
    return numbers_in(value) if isinstance(value, np.ndarray) and value.dtype.names else value


@cache
def loaded_function(file: Path, name: str) -> Callable[..., Any]:
    file.stat()
    try:
        found = runpy.run_path(str(file)).get(name)
    except (Exception, SystemExit) as error:
        raise _failure(file, file.name, error) from None
    if not callable(found):
        raise InputError(f"{file} defines no function `{name}`")
    return found  # type: ignore[no-any-return]


def _failure(file: Path, name: str, error: BaseException, advice: str = "") -> InputError:
    lines = [frame.lineno or 0 for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
    places = [located(str(file), line) for line in lines[-1:]]
    return InputError(
        f"`{name}` raised {type(error).__name__}: {error}", locations=places, help="" if lines else advice
    )
