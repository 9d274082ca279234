"""Tiling structs filled by field name."""

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from kernscope.errors import UsageError
from kernscope.launching.arrays import as_array
from kernscope.launching.elements import described, is_number, number_bytes
from kernscope.launching.struct_layouts import Field, Layout, Layouts

_MOST_LISTED = 40


@dataclass(frozen=True)
class Tiling:
    """A struct's bytes, for a `tiling` pointer or a struct parameter."""

    struct: str
    data: bytes

    def __bytes__(self) -> bytes:
        return self.data


def make_tiling(layouts: Layouts, struct: str | None, fields: Mapping[str, Any]) -> Tiling:
    candidates = _named(layouts, struct) if struct else _having(layouts, {name.partition(".")[0] for name in fields})
    tilings = [_filled(layout, fields) for layout in candidates]
    longest = max(tilings, key=lambda tiling: len(tiling.data))
    if not all(longest.data.startswith(tiling.data) for tiling in tilings):
        names = [tiling.struct for tiling in tilings]
        advice = f'name one first: `kernel.tiling("{names[0]}", ...)`'
        raise UsageError(f"these fields fit more than one struct: {_listed(names)}", help=advice)
    return longest


def _named(layouts: Layouts, struct: str) -> list[Layout]:
    wanted = struct.replace(" ", "") if "<" in struct else struct.rpartition("::")[2]
    known = [*layouts["registered"], *layouts["used"], *layouts["plain"]]
    for layout in known:
        if wanted in (layout["name"].replace(" ", ""), layout["name"].partition("<")[0]):
            return [layout]
    names = [layout["name"] for layout in [*layouts["registered"], *layouts["used"]] or known]
    raise UsageError(f"the kernel uses no struct named `{struct}`", help=_suggestion(struct, names, "structs"))


def _having(layouts: Layouts, names: set[str]) -> list[Layout]:
    """The structs that these field names may mean: one that has no others, or else the default one, goes first."""
    marked = [*layouts["registered"], *layouts["used"]]
    known = marked or layouts["plain"]
    fitting = [layout for layout in known if names <= layout["fields"].keys()]
    exact = [layout for layout in fitting if names == layout["fields"].keys()]
    if fitting and (names or marked):
        return exact or [layout for layout in fitting if layout in layouts["registered"]] or fitting
    nearest = max(known, key=lambda layout: len(names & layout["fields"].keys()), default=None)
    if nearest is None or not (marked or names & nearest["fields"].keys()):
        advice = "check the names, or pass the tiling as raw bytes"
        raise UsageError(f"the kernel uses no struct with the fields {_listed(sorted(names))}", help=advice)
    return [nearest]  # filling it names the field that it lacks


def _filled(layout: Layout, fields: Mapping[str, Any]) -> Tiling:
    data = bytearray(layout["size"])
    _store(memoryview(data), layout, fields, "")
    return Tiling(layout["name"], bytes(data))


def _store(target: memoryview, layout: Layout, value: Any, path: str) -> None:
    what = f"the field `{path}`"
    if isinstance(value, Tiling | bytes | bytearray):
        if len(bytes(value)) != layout["size"]:
            raise UsageError(f"{what} takes {layout['size']} bytes, but is given {len(bytes(value))}")
        target[: layout["size"]] = bytes(value)
    elif "dtype" in layout:
        target[: layout["size"]] = number_bytes(value, layout["dtype"], what)
    elif "element" in layout:
        _store_array(target, layout, value, path)
    elif "fields" in layout and isinstance(value, Mapping):
        for name, given in value.items():
            _store_field(target, layout, str(name), given, path)
    else:
        wanted = "a dict of its fields" if "fields" in layout else "raw bytes"
        raise UsageError(f"{what} takes {wanted}, not {described(value)}")


def _store_field(target: memoryview, struct: Layout, dotted: str, value: Any, path: str) -> None:
    name, _, rest = dotted.partition(".")
    if name not in struct["fields"]:
        advice = _suggestion(name, struct["fields"], "fields")
        raise UsageError(f"`{struct['name'] or path}` has no field `{name}`", help=advice)
    field, path = struct["fields"][name], f"{path}.{name}".lstrip(".")
    if field["bits"]:
        _store_bits(target, field, value, path)
    else:
        _store(target[field["bit_offset"] // 8 :], field["layout"], {rest: value} if rest else value, path)


def _store_array(target: memoryview, layout: Layout, value: Any, path: str) -> None:
    array = None if isinstance(value, list | tuple | range) else as_array(value)
    items = value if array is None else array.tolist()
    if not isinstance(items, list | tuple | range):
        raise UsageError(f"the field `{path}` is an array, but is given {described(value)}")
    if len(items) > layout["count"]:
        raise UsageError(f"the field `{path}` holds {layout['count']} elements, but is given {len(items)}")
    for index, item in enumerate(items):
        _store(target[index * layout["element"]["size"] :], layout["element"], item, f"{path}[{index}]")


def _store_bits(target: memoryview, field: Field, value: Any, path: str) -> None:
    bits, (start, shift) = field["bits"], divmod(field["bit_offset"], 8)
    low = -(1 << bits - 1) if field["layout"]["dtype"].startswith("int") else 0
    if not is_number(value) or not low <= value < low + (1 << bits) or value != int(value):
        raise UsageError(f"the field `{path}` has {bits} bits, which cannot hold {described(value)}")
    word = target[start : start + (shift + bits + 7) // 8]
    word[:] = (int.from_bytes(word, "little") | (int(value) % (1 << bits)) << shift).to_bytes(len(word), "little")


def _suggestion(name: str, known: Iterable[str], plural: str) -> str:
    known = list(dict.fromkeys(known))
    close = difflib.get_close_matches(name, known, n=1)
    return (f"did you mean `{close[0]}`? " if close else "") + f"its {plural} are {_listed(known)}"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (" and more" if len(names) > _MOST_LISTED else "") or "(none)"
