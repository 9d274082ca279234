"""The arguments of `aclnnXxxGetWorkspaceSize`, as device/host/aclnn/preparing.cpp describes them, for the tiling."""

from collections.abc import Mapping

import numpy as np

from kernscope.errors import InputError, UnsupportedError, UsageError
from kernscope.hosting.definition import AttributeDefinition, Definition, Element
from kernscope.hosting.headers import framework_numbers
from kernscope.hosting.host import TensorShape
from kernscope.launching.arrays import Array
from kernscope.launching.dtypes import numpy_dtype
from kernscope.launching.elements import element_numbered
from kernscope.operators.planning import Tensors, macro_numbered
from kernscope.simulation.channel import Record

_ATTRIBUTE = ".attribute"


class NullArgument(UsageError):
    """One that the definition requires is a null pointer."""


def tensors_of(definition: Definition, given: Mapping[str, Record]) -> Tensors:
    if unknown := [name for name in given if name.removesuffix(_ATTRIBUTE) not in definition.names]:
        message = f"`{definition.type}` no longer has `{unknown[0].removesuffix(_ATTRIBUTE)}`"
        raise InputError(message, help="its definition has changed, so build the program again")
    items: list[list[Record]] = []
    for tensor in definition.tensors:
        if tensor.name not in given and not tensor.optional and not tensor.dynamic:
            raise NullArgument(f"`{definition.type}` needs `{tensor.name}`, which is a null pointer")
        items.append(given[tensor.name]["items"] if tensor.name in given else [])
    # Numbers on the host get the type that `To` asks for; else one that goes with the tensors', their own if possible.
    asked = _types_asked_for(definition, items)
    typed = [
        (index, asked.get(index, item["type"]), "shape" in item or index in asked)
        for index, each in enumerate(items)
        for item in each
    ]
    fitting = [
        each
        for each in definition.combinations
        if all(each[index].type == type_ for index, type_, is_fixed in typed if is_fixed)
    ]
    chosen = max(
        fitting or definition.combinations, key=lambda each: sum(each[index].type == type_ for index, type_, _ in typed)
    )
    return [
        _on_the_host(each, asked.get(index, chosen[index].type))
        if each and "values" in each[0]
        else [_on_the_device(tensor.name, item) for item in each]
        for index, (tensor, each) in enumerate(zip(definition.tensors, items, strict=True))
    ]


def attributes_of(definition: Definition, given: Mapping[str, Record]) -> dict[str, object]:
    return {each.name: _attribute(each, given.get(each.name + _ATTRIBUTE)) for each in definition.attributes}


def dtype_numbered(number: int) -> np.dtype[np.generic]:
    if not (element := element_numbered(number)):
        raise UnsupportedError(f"the data type {macro_numbered('DT_', number)} is not modelled")
    return numpy_dtype(element.numpy)


def _types_asked_for(definition: Definition, items: list[list[Record]]) -> dict[int, int]:
    """By the index of each scalar input whose definition calls `To`."""
    given = {tensor.name: each[0]["type"] for tensor, each in zip(definition.tensors, items, strict=True) if each}
    asked = {}
    for index, tensor in enumerate(definition.inputs):
        type_ = given.get(tensor.converted_to) if isinstance(tensor.converted_to, str) else tensor.converted_to
        if type_ is not None and tensor.form in ("scalar", "scalars"):
            asked[index] = type_
    return asked


def _attribute(attribute: AttributeDefinition, given: Record | None) -> object:
    if given is None:
        if attribute.default is None:
            raise NullArgument(f"the attribute `{attribute.name}` is required, and is a null pointer")
        return None
    (item,) = given["items"]
    if attribute.kind == "string":
        return bytes.fromhex(item["values"]).decode(errors="replace")
    values = _values(item)
    if attribute.kind == "float":
        with np.errstate(over="ignore"):
            return values.astype(np.float32).item()
    return values.tolist() if attribute.kind.endswith("s") else values.item()


def _values(item: Record) -> Array:
    return np.frombuffer(bytes.fromhex(item["values"]), dtype_numbered(item["type"]))


def _on_the_host(items: list[Record], type_: int) -> list[TensorShape]:
    with np.errstate(all="ignore"):
        values = np.concatenate([_values(item).astype(dtype_numbered(type_)) for item in items])
    plain = Element(type_, framework_numbers()["FORMAT_ND"])
    return [TensorShape(plain, values.shape, values.nbytes, values.tobytes())]


def _on_the_device(name: str, item: Record) -> TensorShape:
    shape = tuple(map(int, item["shape"]))
    if any(extent < 0 for extent in shape):
        raise UsageError(f"`{name}` has the shape {list(shape)}, with a negative extent")
    return TensorShape(Element(item["type"], item["format"]), shape, item["bytes"])
