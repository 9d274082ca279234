"""What a sweep is asked to do, and the single calls that it is made of."""

import math
from dataclasses import dataclass
from pathlib import Path

from kernscope.errors import UsageError
from kernscope.hosting.definition import Definition, Element
from kernscope.launching.dtypes import numpy_dtype
from kernscope.launching.elements import element_named, element_numbered
from kernscope.operators.command_line import attribute_value
from kernscope.operators.planning import has_plain_format, macro_numbered, type_name
from kernscope.simulation.options import RunOptions
from kernscope.sweeping.space import Point, Shapes, Space, evaluated, variables_in
from kernscope.toolchain import BuildOptions

Types = dict[str, str]
"""NumPy's name for the type of each tensor that is given."""


@dataclass(frozen=True)
class Case:
    point: Point
    types: Types

    @property
    def identity(self) -> tuple[object, ...]:
        return *self.point.values(), *self.types.values()


@dataclass(frozen=True)
class Job:
    """It goes to other processes and machines, so its paths are absolute."""

    folder: Path
    name: str | None
    space: Space
    attributes: dict[str, str]
    dtypes: dict[str, str]
    reference: tuple[Path, str] | None
    inputs: tuple[Path, str] | None
    tolerance: float | None
    strict: bool
    build: BuildOptions
    options: RunOptions

    def check_against(self, definition: Definition) -> None:
        shaped = [name for name, _ in self.space.extents]
        tensors = {each.name: each for each in definition.tensors}
        for name in [*shaped, *self.dtypes]:
            if name not in tensors:
                raise UsageError(f"`{definition.type}` has no tensor `{name}`", help=f"it has {', '.join(tensors)}")
            if shaped.count(name) > 1 and not tensors[name].dynamic:
                raise UsageError(f"`{name}` is given more than one shape, and is not dynamic")
        if missing := [name for name, each in tensors.items() if not each.optional and name not in shaped]:
            raise UsageError(
                f"`{missing[0]}` needs a shape", help=f"add {' '.join(f'--shape {n}=...' for n in missing)}"
            )
        known = [each.name for each in definition.attributes]
        if unknown := [name for name in self.attributes if name not in known]:
            raise UsageError(
                f"`{definition.type}` has no attribute `{unknown[0]}`", help=f"it has {', '.join(known) or 'none'}"
            )
        texts = [text for _, text in self.space.extents] + list(filter(self._varies, self.attributes.values()))
        if idle := [name for name in self.space.ranges if not any(name in variables_in(text) for text in texts)]:
            raise UsageError(f"`--range {idle[0]}` is in no shape and no attribute")

    def type_choices(self, definition: Definition) -> list[Types]:
        """Each combination that NumPy arrays can stand for, once."""
        shaped = {name for name, _ in self.space.extents}
        wanted = {
            name: element.numpy if (element := element_named(text)) else text for name, text in self.dtypes.items()
        }
        choices: list[Types] = []
        obstacles: list[str] = []
        for combination in definition.combinations:
            given = {
                each.name: element
                for each, element in zip(definition.tensors, combination, strict=True)
                if each.name in shaped
            }
            types = {name: type_name(element.type) for name, element in given.items()}
            if types in choices or not wanted.items() <= types.items():
                continue
            if obstacle := _obstacle(combination, given):
                obstacles.append(obstacle)
            else:
                choices.append(types)
        if not choices:
            raise UsageError(
                f"`{definition.type}` has no combination of types that this sweep can make",
                notes=list(dict.fromkeys(obstacles)) or ["none has the types that `--dtype` asks for"],
            )
        return choices

    def attributes_at(self, definition: Definition, point: Point) -> dict[str, object]:
        texts = {
            name: ",".join(map(str, evaluated(text, point))) if self._varies(text) else text
            for name, text in self.attributes.items()
        }
        return {name: attribute_value(definition, name, text) for name, text in texts.items()}

    def _varies(self, text: str) -> bool:
        try:
            names = variables_in(text)
        except UsageError:  # a float, a string or a negative number
            return False
        return bool(names) and all(name in self.space.ranges for name in names)


def _obstacle(combination: tuple[Element, ...], given: dict[str, Element]) -> str | None:
    for element in combination:
        if not element_numbered(element.type):
            return f"the data type {type_name(element.type)} is not modelled"
    for name, element in given.items():
        if not has_plain_format(element):
            stored = macro_numbered("FORMAT_", element.format)
            return f"`{name}` is in {stored}, which a sweep does not lay out: call it from Python, with `in_format`"
    return None


def bytes_in(shapes: Shapes, types: Types) -> int:
    return sum(math.prod(shape) * numpy_dtype(types[name]).itemsize for name in shapes for shape in shapes[name])
