"""Tiling structs that exist only as BEGIN_TILING_DATA_DEF in op_host, from which the vendor's build generates them.

The files around them need the vendor's framework, so only the definitions are taken, with the constants they name.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kernscope.toolchain.compile import LARGEST_SOURCE

_SUFFIXES = (".h", ".hpp", ".cpp", ".cc")
_OTHER_CHIPS = re.compile(r"arch(?!32|22)\d\d")
_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)
_DEFINITION = re.compile(r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\).*?\bEND_TILING_DATA_DEF\b", re.DOTALL)
_REGISTRATION = re.compile(r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+)\s*,\s*(?:\w+::)*(\w+)\s*\)")
_CONSTANT = re.compile(
    r"\b(?:constexpr|const)\b[\w\s:]*?\b(\w+)\s*=\s*([^;{}]+);|^\s*#\s*define\s+(\w+)[ \t]+(.+)", re.M
)
_NESTED = re.compile(r"\bTILING_DATA_FIELD_DEF_STRUCT\s*\(\s*(?:\w+::)*(\w+)")
_EXTENT = re.compile(r"(\bTILING_DATA_FIELD_DEF_ARR\s*\([^,]*,)([^,]*)")
_DEEPEST = 16


@dataclass(frozen=True)
class _Definition:
    file: Path
    line: int
    text: str


class HostTilings:
    def __init__(self, places: Iterable[Path]) -> None:
        """Each place is a file, or a folder to search. Where a name is defined twice, the earlier file wins."""
        self._definitions: dict[str, _Definition] = {}
        self._constants: dict[str, str] = {}
        self._registered: dict[str, str] = {}
        texts = {file: _without_comments(file) for place in places for file in _files(place)}
        for file, text in sorted(texts.items(), key=lambda item: "BEGIN_TILING_DATA_DEF" not in item[1]):
            for found in _DEFINITION.finditer(text):
                self._definitions.setdefault(
                    found[1], _Definition(file, text.count("\n", 0, found.start()) + 1, found[0])
                )
            if not self._definitions:
                break
            self._registered = dict(_REGISTRATION.findall(text)) | self._registered
            constants = {name or macro: value or body for name, value, macro, body in _CONSTANT.findall(text)}
            self._constants = constants | self._constants

    @property
    def files(self) -> set[Path]:
        return {definition.file for definition in self._definitions.values()}

    def header(self, kernel: str, entry: str, *, needs_default: bool) -> str:
        """C++ for the structs that the kernel's preprocessed text uses and does not define."""
        wanted = [name for name in self._definitions if re.search(rf"\b{name}\b", kernel)]
        default = self._default(entry) if needs_default else None
        ordered: list[str] = []
        for name in [*wanted, *filter(None, [default])]:
            self._order(name, kernel, ordered, 0)
        alias = [f"REGISTER_TILING_DEFAULT({default})\n"] if default else []
        includes = ['#include "kernel_tiling/kernel_tiling.h"\n', '#include "register/tilingdata_base.h"\n']
        if not ordered:
            return ""
        shared = "".join(f"using ::{name}; " for name in ordered)
        return "".join([*includes, *map(self._source, ordered), f"namespace optiling {{ {shared}}}\n", *alias])

    def _default(self, entry: str) -> str | None:
        """Nested structs are registered as `NameOp`, and those of one tiling key as `Operator_key`."""
        nested = {name for definition in self._definitions.values() for name in _NESTED.findall(definition.text)}
        registered = {
            operator: name
            for operator, name in self._registered.items()
            if name in self._definitions and operator != f"{name}Op" and not re.search(r"_\d+$", operator)
        }
        candidates = [*registered.values(), *(name for name in self._definitions if name not in nested)]
        own = [name for operator, name in registered.items() if _same(operator, entry)]
        return next(iter([*own, *candidates]), None)

    def _order(self, name: str, kernel: str, ordered: list[str], depth: int) -> None:
        defined = re.search(rf"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?{name}\s*[{{:]|\busing\s+{name}\s*=", kernel)
        if name in ordered or name not in self._definitions or defined or depth > _DEEPEST:
            return
        for inner in _NESTED.findall(self._definitions[name].text):
            self._order(inner, "", ordered, depth + 1)
        ordered += [] if name in ordered else [name]

    def _source(self, name: str) -> str:
        definition = self._definitions[name]
        text = _EXTENT.sub(lambda found: found[1] + self._expanded(found[2], 0), definition.text)
        return f"#line {definition.line} {json.dumps(str(definition.file), ensure_ascii=False)}\n{text}\n"

    def _expanded(self, expression: str, depth: int) -> str:
        """Constants are written out, because the kernel often has its own under the same names."""

        def value(found: re.Match[str]) -> str:
            known = self._constants.get(found[1]) if depth < _DEEPEST else None
            return f"({self._expanded(' '.join(known.split()), depth + 1)})" if known else found[0]

        return re.sub(r"\b(?:\w+::)*([A-Za-z_]\w*)", value, expression)


def default_places(source: Path) -> list[Path]:
    """`op_host` beside the `op_kernel` folder that holds the source, and that folder, where some keep the header."""
    kernels = next((folder for folder in source.absolute().parents if folder.name == "op_kernel"), None)
    folders = [kernels.parent] if kernels else [source.absolute().parent, source.absolute().parent.parent]
    hosts = [folder / "op_host" for folder in folders if (folder / "op_host").is_dir()]
    return [*hosts[:1], *filter(None, [kernels])]


def places_registering(entry: str, source: Path) -> list[Path]:
    """Operators of one family may share a struct, which a neighbour's `op_host` then registers for each of them."""
    if source.parent.name != "op_kernel":
        return []
    return [
        place
        for place in sorted(source.parent.parent.parent.glob("*/op_host"))
        for file in _files(place)
        if any(_same(operator, entry) for operator, _ in _REGISTRATION.findall(_without_comments(file)))
    ][:1]


def _same(operator: str, entry: str) -> bool:
    return operator.lower() == entry.replace("_", "").lower()


def _files(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    found = [file for file in place.rglob("*") if file.suffix in _SUFFIXES and file.is_file()]
    return sorted(found, key=lambda file: (bool(_OTHER_CHIPS.search(str(file.relative_to(place)))), file))


def _without_comments(file: Path) -> str:
    with file.open(encoding="utf-8-sig", errors="replace") as lines:
        text = lines.read(LARGEST_SOURCE)
    return _COMMENT.sub(lambda found: "\n" * found[1].count("\n") or " " if found[1] else found[0], text)
