"""An operator's OpDef, for one chip."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from kernscope.hosting.headers import framework_numbers

Record = dict[str, Any]
_OPTIONAL, _DYNAMIC = 1, 3


@dataclass(frozen=True)
class Element:
    """A data type and a format, by the framework's numbers."""

    type: int
    format: int


@dataclass(frozen=True)
class TensorDefinition:
    name: str
    is_output: bool
    optional: bool
    dynamic: bool
    form: Literal["tensor", "values", "scalar", "scalars"]
    """With `values`, tiling reads its elements. The last two are numbers on the host."""
    converted_to: int | str | None
    """The type that aclnn gives such numbers, or the input whose type they take."""
    initial: float | None
    """What an output is filled with before the launch."""
    reports_shape: bool
    contiguous: bool
    any_strides: bool
    """Whether the kernel is to get a strided tensor as it is."""
    value_depend: bool
    """Whether its definition, and not only its tiling, asks for its values, which aclnn then takes as an array."""
    version: int
    is_reference: bool = False
    """An output with an input's name, which is that input, updated in place."""

    @property
    def macro_name(self) -> str:
        return f"{self.name.upper()}{'_REF' if self.is_reference else ''}"


@dataclass(frozen=True)
class AttributeDefinition:
    name: str
    kind: Literal["int", "float", "bool", "string", "ints", "floats", "bools"]
    default: bytes | None
    """As tiling reads it; None if it is required."""
    version: int


@dataclass(frozen=True)
class Definition:
    type: str
    tensors: tuple[TensorDefinition, ...]
    """The inputs and then the outputs, as the kernel takes them."""
    attributes: tuple[AttributeDefinition, ...]
    combinations: tuple[tuple[Element, ...], ...]
    """Each has an element for every tensor, and a build of its own."""
    kernel_file: str
    kernel_name: str

    @classmethod
    def described_by(cls, record: Record, soc: str) -> Self:
        config = record["chips"][soc]
        inputs, outputs = (_overridden(record[side], config[side]) for side in ("inputs", "outputs"))
        for index in map(int, record["value_inputs"]):
            if index < len(inputs) and inputs[index]["form"] == "tensor":
                inputs[index] = inputs[index] | {"form": "values", "read_by_tiling": True}
        names = {each["name"] for each in inputs}
        tensors = [_tensor(each, is_output=False) for each in inputs]
        tensors += [replace(_tensor(each, is_output=True), is_reference=each["name"] in names) for each in outputs]
        default_name = snake_case(record["type"])
        return cls(
            record["type"],
            tuple(tensors),
            tuple(map(_attribute, record["attributes"])),
            tuple(dict.fromkeys(_combinations([*inputs, *outputs]))),
            config["settings"].get("opFile.value", default_name),
            config["settings"].get("opInterface.value", default_name),
        )

    @cached_property
    def names(self) -> list[str]:
        """Of the tensors and the attributes, each once."""
        return list(dict.fromkeys([*(each.name for each in self.tensors), *(each.name for each in self.attributes)]))

    @cached_property
    def inputs(self) -> tuple[TensorDefinition, ...]:
        return tuple(tensor for tensor in self.tensors if not tensor.is_output)

    @cached_property
    def outputs(self) -> tuple[TensorDefinition, ...]:
        return tuple(tensor for tensor in self.tensors if tensor.is_output)


def _overridden(general: list[Record], for_the_chip: list[Record]) -> list[Record]:
    return list({each["name"]: each for each in [*general, *for_the_chip]}.values())


def _tensor(record: Record, *, is_output: bool) -> TensorDefinition:
    has_type = record["to_type"] != framework_numbers()["DT_UNDEFINED"]
    return TensorDefinition(
        name=record["name"],
        is_output=is_output,
        optional=record["option"] == _OPTIONAL,
        dynamic=record["option"] == _DYNAMIC,
        form=record["form"],
        converted_to=record["to_input"] or (record["to_type"] if has_type else None),
        initial=_number(record["initial"]) if record["initial"] else None,
        reports_shape=bool(record["reports_shape"]),
        contiguous=bool(record["contiguous"]),
        any_strides=bool(record["any_strides"]),
        value_depend=record["form"] == "values" and "read_by_tiling" not in record,
        version=record["version"],
    )


def _number(text: str) -> float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


def _attribute(record: Record) -> AttributeDefinition:
    default = bytes.fromhex(record["default"]) if record["option"] == _OPTIONAL else None
    return AttributeDefinition(record["name"], record["kind"], default, record["version"])


def _combinations(tensors: list[Record]) -> Iterator[tuple[Element, ...]]:
    """The n-th entries of all plain lists go together, and with each entry of a DataTypeList or FormatList."""
    leaders = {each["name"]: index for index, each in reversed(list(enumerate(tensors)))}
    lists = [
        ([int(number) for number in each[f"{what}s"]] or [fallback], bool(each[f"any_{what}"]))
        for each in tensors
        for what, fallback in (("type", 0), ("format", framework_numbers()["FORMAT_ND"]))
    ]
    for row in range(max((len(numbers) for numbers, free in lists if not free), default=1)):
        choices = [numbers if free else [numbers[min(row, len(numbers) - 1)]] for numbers, free in lists]
        for chosen in itertools.product(*choices):
            elements = [Element(*pair) for pair in zip(chosen[::2], chosen[1::2], strict=True)]
            yield tuple(
                elements[index if each["types"] else leaders.get(each["follows"], index)]
                for index, each in enumerate(tensors)
            )


def snake_case(name: str) -> str:
    """`Conv2DCustom` gives `conv2_d_custom`, and `GRUCell` gives `gru_cell`."""
    return re.sub(r"(?<=[^A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
