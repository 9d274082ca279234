"""The layouts of a program's structs, as its debug information states them."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from kernscope.toolchain.cache import cached, digest

if TYPE_CHECKING:
    from elftools.dwarf.die import DIE


class Layout(TypedDict, total=False):
    """A number has `dtype`, an array `element`, and a struct `fields`; anything else has only its size."""

    size: int
    dtype: str
    count: int
    element: "Layout"
    name: str
    fields: dict[str, "Field"]


class Field(TypedDict):
    bit_offset: int
    bits: int
    """The width of a bit-field, or 0."""
    layout: Layout


class Layouts(TypedDict):
    registered: list[Layout]
    """By REGISTER_TILING_DEFAULT."""
    used: list[Layout]
    """Read by a tiling macro, or taken by the kernel as a parameter."""
    plain: list[Layout]
    """Every struct that holds only numbers."""


_STRUCTS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")
_TRANSPARENT = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_enumeration_type")
_ENCODINGS = {2: "bool", 4: "float", 5: "int", 6: "int", 7: "uint", 8: "uint", 16: "uint"}
_NUMBER_CLASSES = {"Float16<10>": "float16", "Float16<7>": "bfloat16"}
_LIBRARY_NAMESPACES = ("std", "__gnu_cxx", "__gnu_debug", "kernscope")


def layouts_of(program: Path) -> Layouts:
    def make(folder: Path) -> None:
        (folder / "layouts.json").write_text(json.dumps(_read(program)))

    folder = cached("layouts", digest(program, Path(__file__).read_bytes()), make)
    layouts: Layouts = json.loads((folder / "layouts.json").read_text())
    return layouts


def _read(program: Path) -> Layouts:
    from elftools.elf.elffile import ELFFile  # slow to load, and needed once for each build

    found: Layouts = {"registered": [], "used": [], "plain": []}
    with program.open("rb") as file:
        for unit in ELFFile(file).get_dwarf_info().iter_CUs():
            for how, struct in _structs(unit.get_top_DIE()):
                layout = _layout(struct)
                kept = found["registered"] if how == "registered" else found["used"] if how else found["plain"]
                if layout.get("fields") and layout not in kept and (how or _is_plain(layout)):
                    kept.append(layout)
    return found


def _structs(scope: "DIE") -> Iterator[tuple[str, "DIE"]]:
    """Each struct with the name of the function of abi/project.h that marks it, or with none."""
    for child in scope.iter_children():
        if child.tag in _STRUCTS:
            yield "", child
        elif child.tag == "DW_TAG_namespace" and _name(child) == "kernscope":
            marks = (
                mark for inner in child.iter_children() if _name(inner) == "tilings" for mark in inner.iter_children()
            )
            for mark in marks:
                marked = next(part for part in mark.iter_children() if part.tag == "DW_TAG_template_type_param")
                yield _name(mark).partition("<")[0], _type(marked)
        elif child.tag == "DW_TAG_namespace" and _name(child) not in _LIBRARY_NAMESPACES:
            yield from _structs(child)


def _layout(type_: "DIE") -> Layout:
    while type_.tag in _TRANSPARENT and "DW_AT_type" in type_.attributes:
        type_ = _type(type_)
    size = _number(type_, "DW_AT_byte_size")
    if type_.tag == "DW_TAG_base_type" and (kind := _ENCODINGS.get(_number(type_, "DW_AT_encoding"))) and size <= 8:
        return {"size": size, "dtype": kind if kind == "bool" else f"{kind}{8 * size}"}
    if type_.tag == "DW_TAG_array_type":
        layout = _layout(_type(type_))
        for count in reversed([_extent(axis) for axis in type_.iter_children()]):
            layout = {"size": count * layout["size"], "count": count, "element": layout}
        return layout
    if type_.tag not in _STRUCTS:
        return {"size": size}
    if dtype := _NUMBER_CLASSES.get(_name(type_)):
        return {"size": size, "dtype": dtype}
    return {"size": size, "name": _name(type_), "fields": dict(_fields(type_))}


def _extent(axis: "DIE") -> int:
    """clang states the count, and g++ the last index."""
    return _number(axis, "DW_AT_count") or _number(axis, "DW_AT_upper_bound", -1) + 1


def _fields(struct: "DIE") -> Iterator[tuple[str, Field]]:
    """Those of base classes and of anonymous members count as the struct's own."""
    for member in struct.iter_children():
        if member.tag not in ("DW_TAG_member", "DW_TAG_inheritance") or "DW_AT_declaration" in member.attributes:
            continue
        offset = 8 * _number(member, "DW_AT_data_member_location") + _number(member, "DW_AT_data_bit_offset")
        if "DW_AT_bit_offset" in member.attributes:  # DWARF 4 counts from the top of the storage unit
            above = _number(member, "DW_AT_bit_offset") + _number(member, "DW_AT_bit_size")
            offset += 8 * _number(member, "DW_AT_byte_size") - above
        layout = _layout(_type(member))
        if name := _name(member):
            yield name, {"bit_offset": offset, "bits": _number(member, "DW_AT_bit_size"), "layout": layout}
            continue
        for name, inner in layout.get("fields", {}).items():
            yield name, {**inner, "bit_offset": offset + inner["bit_offset"]}


def _is_plain(layout: Layout) -> bool:
    if "fields" in layout:
        return all(_is_plain(field["layout"]) for field in layout["fields"].values())
    return _is_plain(layout["element"]) if "element" in layout else "dtype" in layout


def _type(entry: "DIE") -> "DIE":
    return entry.get_DIE_from_attribute("DW_AT_type")


def _name(entry: "DIE") -> str:
    attribute: Any = entry.attributes.get("DW_AT_name")
    return attribute.value.decode(errors="replace") if attribute else ""


def _number(entry: "DIE", name: str, default: int = 0) -> int:
    attribute = entry.attributes.get(name)
    return attribute.value if attribute and isinstance(attribute.value, int) else default
