"""Gives each `__global__` function a first statement: called on the host, it launches itself on the cores."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from kernscope.errors import UnsupportedError
from kernscope.toolchain.layout import RENAMED_KERNEL
from kernscope.toolchain.rewrite.tokens import Source, is_name

CoreKind = Literal["Vector", "Cube"]

UNSTATED = (0, 0)
"""The cores of a kernel that leaves them to the compiler; see toolchain/core_kinds.py."""

_TASK_TYPE = "__kernscope_task_type__"
_UNCHECKED = "__attribute__((no_sanitize_thread))"
_TASK_TYPES = {
    "KERNEL_TYPE_AIV_ONLY": (0, 1),
    "KERNEL_TYPE_AIC_ONLY": (1, 0),
    "KERNEL_TYPE_MIX_AIV_1_0": (0, 1),
    # Meant for another chip, and left in kernels that are built for this one too.
    "KERNEL_TYPE_MIX_VECTOR_CORE": (0, 1),
    "KERNEL_TYPE_MIX_AIC_1_0": (1, 0),
    "KERNEL_TYPE_MIX_AIC_1_1": (1, 1),
    "KERNEL_TYPE_MIX_AIC_1_2": (1, 2),
}
_NOT_THE_NAME = {"__attribute__", "__mix__", "__schedmode__", "decltype", "__launch_bounds__", "__maxnreg__"}
_TYPE_WORDS = {"void", "bool", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "auto"}
_QUALIFIERS = {
    "const",
    "volatile",
    "struct",
    "class",
    "enum",
    "typename",
    "__restrict",
    "__restrict__",
    "__kfc_workspace__",
}


@dataclass(frozen=True)
class Parameter:
    name: str
    declaration: str


@dataclass(frozen=True)
class KernelEntry:
    name: str
    cube_cores: int
    """For each block."""
    vector_cores: int
    parameters: list[Parameter]
    template_parameters: list[Parameter]

    @property
    def states_its_cores(self) -> bool:
        return (self.cube_cores, self.vector_cores) != UNSTATED

    @property
    def core_kinds(self) -> list[CoreKind]:
        """Those that it states."""
        counts: dict[CoreKind, int] = {"Vector": self.vector_cores, "Cube": self.cube_cores}
        return [kind for kind, count in counts.items() if count]


def rewrite_kernels(source: Source, kind: CoreKind, auto_sync: bool) -> list[KernelEntry]:
    kernels = [kernel for marker in source.find("__global__") if (kernel := _rewrite(source, marker, kind, auto_sync))]
    for marker in source.find(_TASK_TYPE, "__mix__", "__schedmode__"):
        source.erase(marker, source.partner(marker + 1) + 1)
    return kernels


def _rewrite(source: Source, marker: int, kind: CoreKind, auto_sync: bool) -> KernelEntry | None:
    body = source.scan(marker, "{", ";")
    openers = (
        index for index in source.level(marker) if source[index] == "(" and source[index - 1] not in _NOT_THE_NAME
    )
    opener = next(openers, None)
    if body is None or source[body] == ";" or opener is None or opener > body:
        return None
    previous = source.scan(marker, ";", "{", "}", step=-1)
    start = 0 if previous is None else previous + 1
    name_at = source.angle_partner(opener - 1) - 1 if source[opener - 1] == ">" else opener - 1
    name = source[name_at]
    parameters = [
        _named(source, part)
        for part in source.split(opener, source.partner(opener))
        if source[part.start] != "void" or len(part) > 1
    ]
    template = next((index + 1 for index in range(start, name_at) if source[index] == "template"), None)
    template_parts = source.split(template, source.angle_partner(template)) if template else []
    kernel = KernelEntry(
        name, *_cores(source, start, name_at, body), parameters, [_named(source, part) for part in template_parts]
    )

    if _clashes_with_c_library(source, start, name_at):
        _rename(source, name)
    callee = source.current(name_at) + source.spelling(name_at + 1, opener)
    if kernel.template_parameters:
        callee += f"<{', '.join(map(_passed, kernel.template_parameters))}>"
    if any(parameter.name == name for parameter in parameters):
        callee = f"::{callee}"
    exclusive = _schedule_mode(source, start, name_at) + " == 1"
    described = f'{{"{name}", {kernel.cube_cores}, {kernel.vector_cores}, {str(auto_sync).lower()}, {exclusive}}}'
    call = f"[](auto&... arguments) {_UNCHECKED} {{ ::kernscope::mark_thread_frame(); {callee}(arguments...); }}"
    arguments = ", ".join([described, call, *map(_copied, parameters)])
    launch = (
        f"::kernscope::launch<::kernscope::CoreKind::{kind}, {str(kernel.states_its_cores).lower()}, kernscope_tag>"
    )
    opening = f"struct kernscope_tag {{}}; if (::kernscope::on_host()) return {launch}({arguments});"
    for parameter in parameters:
        if "__kfc_workspace__" in parameter.declaration:
            opening += f" ::kernscope::take_system_workspace({parameter.name});"
    source.append_unseen(body, opening)
    return kernel


def _clashes_with_c_library(source: Source, start: int, name_at: int) -> bool:
    """A device has no C library, so operators are called `index`, `abs` or `round`."""
    return '"C"' in source.words(start, name_at) and hasattr(_c_library(), source[name_at])


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL("libm.so.6")  # its lookups reach libc too


def _rename(source: Source, name: str) -> None:
    """Where the kernel is declared or launched; any other use is one of the C function or of a variable."""
    for index in source.find(name):
        start = (source.scan(index, ";", "{", "}", step=-1) or -1) + 1
        declares = (
            source[index + 1] == "(" and source[index - 1] == "void" and "__global__" in source.words(start, index)
        )
        if declares or source[index + 1] == "<<<":
            source.replace(index, RENAMED_KERNEL + name)


def cores_of(task_type: str) -> tuple[int, int]:
    """Cube and vector cores for each block."""
    if task_type not in _TASK_TYPES:
        raise UnsupportedError(
            f"the kernel type `{task_type}` is not modelled", help=f"use one of {', '.join(_TASK_TYPES)}"
        )
    return _TASK_TYPES[task_type]


def _passed(parameter: Parameter) -> str:
    return parameter.name + ("..." if "..." in parameter.declaration else "")


def _copied(parameter: Parameter) -> str:
    """Each use of a parameter whose address is taken would be checked, in each of a million threads."""
    if "..." in parameter.declaration or "&" in parameter.declaration:
        return _passed(parameter)
    return f"::kernscope::own_copy({parameter.name}).value()"


def _named(source: Source, part: range) -> Parameter:
    """A parameter that has no name is given one."""
    end = next((index for index in part if source[index] == "="), part.stop)
    while source[end - 1] == "]" or (source[end - 1] == ")" and source[source.partner(end - 1) - 1] == "__attribute__"):
        end = source.partner(end - 1) - (source[end - 1] == ")")
    words = source.words(part.start, end)
    typed = any(word not in _QUALIFIERS for word in words[:-1]) or words[:-1] in (["class"], ["typename"])
    if typed and is_name(words[-1]) and words[-1] not in _TYPE_WORDS | _QUALIFIERS and words[-2] != "::":
        return Parameter(words[-1], source.spelling(part.start, end))
    name = f"kernscope_unnamed_{part.start}"
    source.append(end - 1, name)
    return Parameter(name, f"{source.spelling(part.start, end)} {name}")


def _before_the_name(source: Source, start: int, name_at: int) -> Iterator[int]:
    """The tokens that may qualify a kernel. A qualifier may stand on an earlier declaration alone."""
    yield from range(start, name_at)
    for index in source.find(source[name_at]):
        if index < name_at and source[index + 1] == "(":
            yield from range(source.scan(index, ";", "{", "}", step=-1) or 0, index)


def _schedule_mode(source: Source, start: int, name_at: int) -> str:
    for index in _before_the_name(source, start, name_at):
        if source[index] == "__schedmode__":
            return source.spelling(index + 1, source.partner(index + 1) + 1)
    return "0"


def _cores(source: Source, start: int, name_at: int, body: int) -> tuple[int, int]:
    """Cube and vector cores for each block, as the kernel states them."""
    stated = [marker for marker in source.find(_TASK_TYPE) if body < marker < source.partner(body)]
    if stated:
        return cores_of(source[source.partner(stated[0] + 1) - 1])
    for index in _before_the_name(source, start, name_at):
        if source[index] in ("__vector__", "__cube__"):
            return (0, 1) if source[index] == "__vector__" else (1, 0)
        if source[index] == "__mix__":
            ratio = source[index + 2], source[index + 4]
            if ratio not in (("0", "1"), ("1", "0"), ("1", "1"), ("1", "2")):
                raise UnsupportedError(
                    f"`__mix__({', '.join(ratio)})` is not modelled", help="use 0, 1; 1, 0; 1, 1 or 1, 2"
                )
            return int(ratio[0]), int(ratio[1])
    return UNSTATED
