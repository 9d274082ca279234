"""Tiling structs that exist only as BEGIN_TILING_DATA_DEF in host code, written out again for the kernel's build."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Self

from kernscope.errors import KernscopeError
from kernscope.hosting.layout import SOURCE_SUFFIXES, host_sources, is_for_other_chips
from kernscope.hosting.loading import HostCode, text_of
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.compile import LARGEST_SOURCE

_MACROS = (b"BEGIN_TILING_DATA_DEF", b"REGISTER_TILING_DATA_CLASS")
_DEEPEST = 16


class TilingStructs:
    def __init__(self, described: dict[str, Any] | None = None) -> None:
        """Where a name is defined twice, the earlier one wins."""
        self._structs = {each["name"]: each for each in reversed(described["structs"])} if described else {}
        self._registered = {key: _plain(name) for key, name in described["registered"].items()} if described else {}
        self.files = {Path(each["file"]) for each in self._structs.values()}
        self.failures: dict[Path, KernscopeError] = {}
        """The files that did not compile, and may have had one."""

    @property
    def failure(self) -> KernscopeError | None:
        return next(iter(self.failures.values()), None)

    @classmethod
    def found_in(cls, places: Sequence[Path], options: BuildOptions) -> Self:
        """For a kernel that is loaded alone. Each place is a file, or a folder to search."""
        files = [file for place in places for file in _files_with_structs(place, options.chip)]
        if not files:
            return cls()
        operator = next((folder.parent for folder in files[0].parents if folder.name == "op_host"), files[0].parent)
        code = HostCode(operator, files, options)
        # A header may rely on what the source that includes it has declared before.
        names = [f'{file.name}"' for file in code.build.failures]
        sources = host_sources(operator, options.chip)
        code.build.add([file for file in sources if any(name in text_of(file) for name in names)])
        structs = cls(code.described())
        code.close()
        structs.failures = {file: error for file, error in code.build.failures.items() if file not in structs.files}
        return structs

    def header(self, kernel: str, entry: str, *, needs_default: bool) -> str:
        """C++ for the structs that the kernel's preprocessed text uses and does not define."""
        for file, failure in self.failures.items():
            lost = set(_names_in(file)) - set(self._structs)
            if any(_uses(kernel, name) and not _defines(kernel, name) for name in lost):
                raise failure
        wanted = [name for name in self._structs if _uses(kernel, name)]
        default = self._default(entry) if needs_default else None
        ordered: list[str] = []
        for name in [*wanted, *filter(None, [default])]:
            self._order(name, kernel, ordered, 0)
        if not ordered:
            return ""
        alias = [f"REGISTER_TILING_DEFAULT({default})\n"] if default else []
        includes = ['#include "kernel_tiling/kernel_tiling.h"\n', '#include "register/tilingdata_base.h"\n']
        shared = "".join(f"using ::{name}; " for name in ordered)
        return "".join([*includes, *map(self._source, ordered), f"namespace optiling {{ {shared}}}\n", *alias])

    def _default(self, entry: str) -> str | None:
        """Nested structs are registered as `NameOp`, and those of one tiling key as `Operator_key`."""
        nested = {inner for name in self._structs for inner in self._nested_in(name)}
        registered = {
            operator: name
            for operator, name in self._registered.items()
            if name in self._structs and operator != f"{name}Op" and not re.search(r"_\d+$", operator)
        }
        candidates = [*registered.values(), *(name for name in reversed(self._structs) if name not in nested)]
        own = [name for operator, name in registered.items() if operator.lower() == _joined(entry)]
        return next(iter([*own, *candidates]), None)

    def _nested_in(self, name: str) -> list[str]:
        return [_plain(field["type"]) for field in self._structs[name]["fields"] if field["nested"]]

    def _order(self, name: str, kernel: str, ordered: list[str], depth: int) -> None:
        if name in ordered or name not in self._structs or _defines(kernel, name) or depth > _DEEPEST:
            return
        for inner in self._nested_in(name):
            self._order(inner, "", ordered, depth + 1)
        ordered += [] if name in ordered else [name]

    def _source(self, name: str) -> str:
        struct = self._structs[name]
        fields = "".join(map(_field_source, struct["fields"]))
        place = f"#line {struct['line']} {json.dumps(struct['file'], ensure_ascii=False)}"
        return f"{place}\nBEGIN_TILING_DATA_DEF({name}) {fields} END_TILING_DATA_DEF\n"


def default_places(source: Path) -> list[Path]:
    """`op_host` beside the `op_kernel` folder that holds the source, and that folder, where some keep the header."""
    kernels = next((folder for folder in source.absolute().parents if folder.name == "op_kernel"), None)
    folders = [kernels.parent] if kernels else [source.absolute().parent, source.absolute().parent.parent]
    hosts = [folder / "op_host" for folder in folders if (folder / "op_host").is_dir()]
    return [*hosts[:1], *filter(None, [kernels])]


def places_naming(entry: str, source: Path) -> list[Path]:
    """Operators of one family may share a struct, which a neighbour's `op_host` then registers for each of them."""
    if source.parent.name != "op_kernel":
        return []
    name = re.compile(rf"\b{_joined(entry)}\b".encode(), re.IGNORECASE)
    places = sorted(source.parent.parent.parent.glob("*/op_host"))
    return [place for place in places if any(name.search(_start(file)) for file in _files_with_structs(place))]


def _names_in(file: Path) -> list[str]:
    return re.findall(r"BEGIN_TILING_DATA_DEF\s*\(\s*(\w+)", text_of(file))


def _uses(kernel: str, name: str) -> bool:
    return bool(re.search(rf"\b{name}\b", kernel))


def _defines(kernel: str, name: str) -> bool:
    definition = rf"\b(?:struct|class)\s+(?:alignas\(\w+\)\s*)?{name}\s*[{{:]|\busing\s+{name}\s*="
    return bool(re.search(definition, kernel))


def _field_source(field: dict[str, Any]) -> str:
    type_, name = _plain(field["type"]), field["name"]
    if field["count"] >= 0:
        return f"TILING_DATA_FIELD_DEF_ARR({type_}, {field['count']}, {name});"
    return f"TILING_DATA_FIELD_DEF{'_STRUCT' if field['nested'] else ''}({type_}, {name});"


def _plain(name: str) -> str:
    return name.rpartition("::")[2].strip()


def _joined(entry: str) -> str:
    return entry.replace("_", "").lower()


def _files_with_structs(place: Path, chip: str | None = None) -> Iterable[Path]:
    if not place.is_dir():
        place.stat()
        return [place]
    files = [file for file in place.rglob("*") if file.suffix in (".h", ".hpp", *SOURCE_SUFFIXES) and file.is_file()]
    files.sort(key=lambda file: (is_for_other_chips(file, place, chip), file))
    return [file for file in files if any(macro in _start(file) for macro in _MACROS)]


def _start(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(LARGEST_SOURCE)
