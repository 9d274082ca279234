"""Finds a kernel's entry function in its rewritten source."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kernscope.errors import UsageError
from kernscope.toolchain.layout import RENAMED_KERNEL
from kernscope.toolchain.rewrite import KernelEntry, Rewritten
from kernscope.toolchain.rewrite.tokens import Source

_LINE_MARKER = re.compile(r'^# (\d+) (".*")', re.MULTILINE)
_OPENING = re.compile(r"struct kernscope_tag")
_SPELLING = re.compile(r"\s*(?:::)?(?P<name>[\w:]+?)\s*(?:<(?P<arguments>.*)>)?\s*", re.DOTALL)


@dataclass(frozen=True)
class Entry:
    kernel: KernelEntry
    qualified_name: str
    compiled_name: str
    template_arguments: str | None
    """Those that the user wrote after the name."""
    unit: int
    """Which of the source files defines it."""
    line_markers: list[str]
    """For each parameter, the preprocessor's marker for the line that declares it."""

    @property
    def parameter_names(self) -> list[str]:
        return [
            f"#{index + 1}" if parameter.name.startswith("kernscope_unnamed") else parameter.name
            for index, parameter in enumerate(self.kernel.parameters)
        ]


def find_entry(units: Sequence[Rewritten], spelling: str | None, *, any_one: bool = False) -> Entry:
    """`spelling` is `name`, `space::name` or `name<arguments>`.

    Without one, the entry is the only kernel, or with `any_one` the first.
    """
    wanted = _SPELLING.fullmatch(spelling or "_")
    if not wanted:
        raise UsageError(f"`{spelling}` is not a kernel's name", help="write `name`, or `name<arguments>`")
    names = list(dict.fromkeys(kernel.name for unit in units for kernel in unit.kernels))
    if not names:
        advice = "a kernel is a `__global__` function; check that no `#if` leaves it out"
        raise UsageError("the source defines no kernel", help=advice)
    name = wanted["name"] if spelling else names[0]
    entries = {
        entry.qualified_name: entry
        for index, unit in enumerate(units)
        for entry in _entries(unit, index, name.rpartition("::")[2], wanted["arguments"])
        if f"::{entry.qualified_name}".endswith(f"::{name}")
    }
    if not entries:
        close = "".join(f"did you mean `{close}`? " for close in difflib.get_close_matches(name, names, n=1))
        raise UsageError(
            f"the source defines no kernel named `{name}`", help=f"{close}its kernels are {', '.join(names)}"
        )
    choices = list(entries) if spelling or len(names) == 1 else names
    if len(choices) > 1 and not (spelling and name in entries) and not any_one:
        raise UsageError("the source defines more than one kernel", help=f"name the entry: {', '.join(choices)}")
    return entries.get(name) or next(iter(entries.values()))


def _entries(unit: Rewritten, index: int, name: str, template_arguments: str | None) -> Iterator[Entry]:
    """The rewriter opens each kernel's body with the same statement."""
    bodies = [unit.text.rfind("{", 0, found.start()) for found in _OPENING.finditer(unit.text)]
    for kernel, body in zip(unit.kernels, bodies, strict=True):
        if kernel.name == name:
            qualified = "::".join([*_open_namespaces(Source(unit.text[:body])), name])
            renamed = f"{RENAMED_KERNEL}{name}(" in unit.text
            symbol = qualified.removesuffix(name) + RENAMED_KERNEL + name if renamed else qualified
            yield Entry(kernel, qualified, symbol, template_arguments, index, _line_markers(unit.text, body, kernel))


def _open_namespaces(source: Source) -> Iterator[str]:
    for keyword in source.find("namespace"):
        opener = source.scan(keyword, "{", ";")
        if opener and source[opener] == "{" and keyword + 1 < opener == source.partner(opener):
            yield "".join(source.words(keyword + 1, opener))


def _line_markers(text: str, body: int, kernel: KernelEntry) -> list[str]:
    markers = []
    for parameter in kernel.parameters:
        start = max(body - 65536, 0)
        uses = [found.start() for found in re.finditer(rf"\b{parameter.name}\b", text[start:body])]
        offset = start + uses[-1] if uses else body
        marker = _LINE_MARKER.match(text, text.rfind("\n# ", 0, offset) + 1)
        markers.append(
            f"# {int(marker[1]) + text.count(chr(10), marker.end(), offset) - 1} {marker[2]}" if marker else ""
        )
    return markers
