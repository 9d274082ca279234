"""Tiling keys that encode a kernel's template arguments, as ASCENDC_TPL_ARGS_DECL and ASCENDC_TPL_SEL declare."""

import contextlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kernscope.errors import BadLaunch, UnsupportedError, UsageError
from kernscope.launching.arguments import array_in
from kernscope.launching.binding import check_elements
from kernscope.launching.declarations import Declarations
from kernscope.launching.elements import ElementType, element_numbered

_RANGES, _LIST = 0, 1
_KERNEL_TYPES = {0: "AIV_ONLY", 1: "AIC_ONLY", 4: "MIX_AIV_1_0", 5: "MIX_AIC_1_0", 6: "MIX_AIC_1_1", 7: "MIX_AIC_1_2"}
_MOST_VALUES = 1 << 16
_MOST_SEARCHED = 4096
_MOST_LISTED = 12


@dataclass(frozen=True)
class Instance:
    """What one tiling key selects."""

    arguments: str
    """As they stand between the angle brackets."""
    task_type: str | None
    deterministic: bool


@dataclass(frozen=True)
class _Parameter:
    kind: str
    name: str
    bits: int
    values: list[int]
    input: int | None
    """The argument whose dtype it follows."""

    def code(self, value: int) -> int:
        return self.values.index(value) if self.kind == "uint" else value

    def value(self, code: int) -> int | None:
        if self.kind != "uint":
            return code
        return self.values[code] if code < len(self.values) else None

    def spelled(self, value: int) -> str:
        return _element(value).cpp if self.kind == "type" else str(value)


class KeyTemplate:
    """The first parameter takes the key's lowest bits. An integer is stored as its place in the declared list."""

    def __init__(self, declared: list[Any], selections: list[Any]) -> None:
        self._parameters = [
            _Parameter(kind, name, bits, _values(kind, rest), _followed_input(rest))
            for kind, name, bits, *rest in declared
        ]
        self._selections: list[dict[str, list[int]]] = [
            {name or f"({kind})": _values(kind, rest) for kind, name, *rest in selection if kind != "tiling"}
            for selection in _grouped(selections) or [[]]
        ]

    @classmethod
    def declared_in(cls, declarations: Declarations) -> "KeyTemplate | None":
        declared, selections = declarations.values("template_parameters"), declarations.values("template_selections")
        return cls(declared[-1], selections[-1] if selections else []) if declared else None

    def instance(self, key: int) -> Instance:
        chosen = self._decoded(key)
        selection = next(
            (selection for selection in self._selections if chosen and self._fits(selection, chosen)), None
        )
        if chosen is None or selection is None:
            advice = f"ASCENDC_TPL_SEL allows {self.listed(self.keys())}"
            raise BadLaunch(f"the tiling key {key} selects no instance of the kernel", help=advice)
        shared = [chosen[parameter.name] for parameter in self._parameters if parameter.kind == "cores"]
        cores = shared or selection.get("(cores)")
        return Instance(
            ", ".join(parameter.spelled(chosen[parameter.name]) for parameter in self._parameters),
            f"KERNEL_TYPE_{_KERNEL_TYPES.get(cores[0], cores[0])}" if cores else None,
            selection.get("(deterministic)") == [1],
        )

    def key(self, chosen: Mapping[str, int]) -> int:
        key = 0
        for parameter in reversed(self._parameters):
            key = key << parameter.bits | parameter.code(chosen[parameter.name])
        return key

    def keys(self) -> list[int]:
        return list(dict.fromkeys(map(self.key, itertools.islice(self._choices(), _MOST_SEARCHED))))

    def listed(self, keys: Sequence[int]) -> str:
        shown = ", ".join(f"{key} for <{self.instance(key).arguments}>" for key in keys[:_MOST_LISTED])
        return f"{shown} and more" if len(keys) > _MOST_LISTED else shown

    def keys_for(self, arguments: Sequence[object]) -> list[int]:
        """Those that suit the arrays' dtypes, lowest first. If none does, the lowest of all."""
        suitable = []
        for key in self._sorted_keys:
            with contextlib.suppress(UsageError):
                self.check_dtypes(key, [""] * len(arguments), arguments)
                suitable.append(key)
        return suitable or self._sorted_keys[:1] or [0]

    @cached_property
    def _sorted_keys(self) -> list[int]:
        return sorted(self.keys())

    def check_dtypes(self, key: int, names: Sequence[str], arguments: Sequence[object]) -> None:
        chosen = self._decoded(key) or {}
        for parameter in self._parameters:
            index = parameter.input
            if parameter.kind != "type" or index is None or index >= len(arguments) or parameter.name not in chosen:
                continue
            if array_in(arguments[index]) is not None and (element := element_numbered(chosen[parameter.name])):
                reason = f"the tiling key {key} makes {parameter.name} {element.cpp}"
                check_elements(names[index], arguments[index], element, reason)

    def _decoded(self, key: int) -> dict[str, int] | None:
        chosen = {}
        for parameter in self._parameters:
            key, code = divmod(key, 1 << parameter.bits)
            if (value := parameter.value(code)) is None:
                return None
            chosen[parameter.name] = value
        return None if key else chosen

    def _allowed(self, selection: dict[str, list[int]]) -> list[list[int]]:
        return [
            [value for value in selection.get(each.name, each.values) if each.kind != "uint" or value in each.values]
            for each in self._parameters
        ]

    def _fits(self, selection: dict[str, list[int]], chosen: dict[str, int]) -> bool:
        return all(value in allowed for value, allowed in zip(chosen.values(), self._allowed(selection), strict=True))

    def _choices(self) -> Iterator[dict[str, int]]:
        names = [parameter.name for parameter in self._parameters]
        for selection in self._selections:
            for values in itertools.product(*self._allowed(selection)):
                yield dict(zip(names, values, strict=True))


def _grouped(selections: list[Any]) -> list[Any]:
    """A choice that stands outside any ASCENDC_TPL_ARGS_SEL belongs to the one before it."""
    grouped: list[Any] = []
    for item in selections:
        if item and isinstance(item[0], str):
            grouped[-1:] = [[*(grouped[-1] if grouped else []), item]]
        else:
            grouped.append(item)
    return grouped


def _values(kind: str, given: list[Any]) -> list[int]:
    numbers = [item for item in given if isinstance(item, int)]
    if kind != "uint" or not numbers:
        return numbers
    mode, *numbers = numbers
    if mode == _LIST or not numbers:
        return numbers
    count, *numbers = numbers
    bounds = zip(numbers[0 : 2 * count : 2], numbers[1 : 2 * count : 2], strict=False)
    ranges = (value for first, last in bounds for value in range(first, last + 1))
    return [*itertools.islice(ranges, _MOST_VALUES), *([] if mode == _RANGES else numbers[2 * count :])]


def _followed_input(given: list[Any]) -> int | None:
    return next((item[1] for item in given if isinstance(item, list) and item[0] == "input"), None)


def _element(number: int) -> ElementType:
    if element := element_numbered(number):
        return element
    raise UnsupportedError(f"the data type with the number {number} is not modelled")
