"""From a call's tensors and attributes to the launch that the operator's host code asks for."""

import numbers
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kernscope.errors import UsageError
from kernscope.hosting.definition import AttributeDefinition, Definition, Element
from kernscope.hosting.headers import framework_numbers
from kernscope.hosting.host import Host, TensorShape, Tiled
from kernscope.launching.elements import described, element_numbered, number_bytes

SYSTEM_WORKSPACE = 16 << 20
_NUMBER_TYPES = {"int": "int64", "float": "float32", "bool": "bool"}
# The generated API takes any of these for ND, and the other way round.
_PLAIN_FORMATS = ("ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "NCL", "NC", "HWCN", "DHWCN", "CHWN")

Tensors = Sequence[Sequence[TensorShape]]
"""A list for each tensor of the definition: of one, of several, or empty for one that is left out."""


class NoCombination(UsageError):
    """The operator is not defined for these data types or formats."""


@dataclass(frozen=True)
class Plan:
    combination: tuple[Element, ...]
    tiled: Tiled | None
    """None if every output is empty, so that nothing is launched."""

    @property
    def kernel_workspace(self) -> int:
        """The bytes behind the kernel's `workspace`, which starts after the system's part."""
        return max(self.tiled.workspace - SYSTEM_WORKSPACE, 0) if self.tiled else 0


def plan_call(host: Host, tensors: Tensors, attributes: Mapping[str, object]) -> Plan:
    """An attribute that is left out, or None, takes its default."""
    definition = host.definition
    combination = _combination(definition, tensors)
    values = [_attribute_bytes(each, attributes.get(each.name)) for each in definition.attributes]
    outputs = [each for given in tensors[len(definition.inputs) :] for each in given]
    if outputs and all(each.is_empty for each in outputs):
        return Plan(combination, None)
    typed = [
        [each if each.element == element else replace(each, element=element) for each in given]
        for element, given in zip(combination, tensors, strict=True)
    ]
    return Plan(combination, host.tile(typed, values))


def has_plain_format(element: Element) -> bool:
    return any(element.format == framework_numbers()[f"FORMAT_{name}"] for name in _PLAIN_FORMATS)


def type_name(number: int) -> str:
    """NumPy's, where it has one."""
    element = element_numbered(number)
    return element.numpy if element else macro_numbered("DT_", number)


def macro_numbered(prefix: str, number: int) -> str:
    named = (name for name, each in framework_numbers().items() if each == number and name.startswith(prefix))
    return next(named, str(number))


def _combination(definition: Definition, tensors: Tensors) -> tuple[Element, ...]:
    """The first that fits exactly, or else with other plain formats."""
    given = [(index, each.element) for index, instances in enumerate(tensors) for each in instances]
    for combination in definition.combinations:
        if all(combination[index] == element for index, element in given):
            return combination
    plain = {framework_numbers()[f"FORMAT_{name}"] for name in _PLAIN_FORMATS}
    for combination in definition.combinations:
        pairs = [(combination[index], element) for index, element in given]
        if all(a.type == b.type and (a.format == b.format or {a.format, b.format} <= plain) for a, b in pairs):
            return combination

    def listed(elements: Sequence[Element]) -> str:
        formats = ["" if each.format in plain else f" in {macro_numbered('FORMAT_', each.format)}" for each in elements]
        return ", ".join(type_name(each.type) + format_ for each, format_ in zip(elements, formats, strict=True))

    present = dict(given)
    names = ", ".join(definition.tensors[index].name for index in present)
    known = dict.fromkeys(listed([combination[index] for index in present]) for combination in definition.combinations)
    message = f"`{definition.type}` does not take ({listed(list(present.values()))}) for ({names})"
    raise NoCombination(message, help=f"it takes ({'), ('.join(known)})")


def default_of(attribute: AttributeDefinition) -> object:
    """Its default, or None."""
    if attribute.default is None or attribute.kind == "string":
        return attribute.default and attribute.default[:-1].decode(errors="replace")
    if attribute.kind in _NUMBER_TYPES:
        return np.frombuffer(attribute.default, _NUMBER_TYPES[attribute.kind]).item()
    return np.frombuffer(attribute.default[8:], _NUMBER_TYPES[attribute.kind.removesuffix("s")]).tolist()


def _attribute_bytes(attribute: AttributeDefinition, value: object) -> bytes:
    what = f"the attribute `{attribute.name}`"
    if value is None:
        if attribute.default is None:
            raise UsageError(f"{what} is required")
        return attribute.default
    if attribute.kind in _NUMBER_TYPES:
        return number_bytes(value, _NUMBER_TYPES[attribute.kind], what)
    if attribute.kind == "string":
        if not isinstance(value, str):
            raise UsageError(f"{what} takes a string, not {described(value)}")
        return value.encode() + b"\0"
    items = value.tolist() if hasattr(value, "tolist") else value
    items = [items] if isinstance(items, numbers.Real) else items
    if not isinstance(items, list | tuple):
        raise UsageError(f"{what} takes a list of numbers, not {described(value)}")
    dtype = _NUMBER_TYPES[attribute.kind.removesuffix("s")]
    return struct.pack("<Q", len(items)) + b"".join(number_bytes(item, dtype, what) for item in items)
