"""From an address to its source line and the calls that were inlined there."""

import posixpath
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from kernscope.binaries.elf import Elf
from kernscope.binaries.region import TABLE_LIMIT
from kernscope.report import Frame

_CALLS = ("DW_TAG_subprogram", "DW_TAG_inlined_subroutine")
_SCOPES = ("DW_TAG_namespace", "DW_TAG_lexical_block")
_SHF_COMPRESSED = 0x800
_LONGEST_CHAIN = 8


def frames_at(elf: Elf, address: int) -> tuple[Frame, ...]:
    """Innermost first; empty without debug information for the address."""
    sections = dict(elf.sections(".debug_", ".zdebug_", ".eh_frame"))
    if ".debug_info" not in sections or elf.file["e_type"] == "ET_REL":  # nothing public describes its relocations
        return ()
    for name, header in sections.items():
        section = elf.content(header)
        size = section.unpack("8xQ", 0, name)[0] if header["sh_flags"] & _SHF_COMPRESSED else section.size
        if size > TABLE_LIMIT:
            raise section.corrupt(f"{name} has {size} bytes, past the limit of {TABLE_LIMIT >> 20} MiB")
    with elf.content(sections[".debug_info"]).parsing("the debug information"):
        dwarf = elf.file.get_dwarf_info(relocate_dwarf_sections=False, follow_links=False)
        for unit in dwarf.iter_CUs():
            if _holds(unit.get_top_DIE(), address) and (calls := _calls(unit.get_top_DIE(), address)):
                return tuple(_frames(dwarf.line_program_for_CU(unit), calls, address))
    return ()


def _calls(scope: Any, address: int) -> list[Any]:
    """The function that holds `address`, then each inlined call that does."""
    for child in scope.iter_children():
        if child.tag in _CALLS and _holds(child, address):
            return [child, *_calls(child, address)]
        if child.tag in _SCOPES and (inner := _calls(child, address)):
            return inner
    return []


def _holds(entry: Any, address: int) -> bool:
    return any(low <= address < high for low, high in _ranges(entry))


def _ranges(entry: Any) -> Iterator[tuple[int, int]]:
    attributes = entry.attributes
    if "DW_AT_ranges" in attributes:
        base = _value(entry.cu.get_top_DIE(), "DW_AT_low_pc") or 0
        for item in entry.dwarfinfo.range_lists().get_range_list_at_offset(attributes["DW_AT_ranges"].value, entry.cu):
            if hasattr(item, "base_address"):
                base = item.base_address
            else:
                start = 0 if item.is_absolute else base
                yield start + item.begin_offset, start + item.end_offset
    elif "DW_AT_low_pc" in attributes and "DW_AT_high_pc" in attributes:
        low, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        yield low, high.value + (0 if high.form.startswith("DW_FORM_addr") else low)


def _frames(program: Any, calls: list[Any], address: int) -> Iterator[Frame]:
    folder = _text(_value(calls[0].cu.get_top_DIE(), "DW_AT_comp_dir"))
    states = [entry.state for entry in program.get_entries() if entry.state]
    rows = [row for row, after in pairwise(states) if not row.end_sequence and row.address <= address < after.address]
    file, line = (rows[0].file, rows[0].line) if rows else (None, 0)
    for call in reversed(calls):
        yield Frame(_path(program.header, file, folder), int(line or 0), _name(call))
        file, line = _value(call, "DW_AT_call_file"), _value(call, "DW_AT_call_line")


def _path(header: Any, file: int | None, folder: str) -> str:
    first = 0 if header["version"] >= 5 else 1
    if file is None or file < first:
        return "?"
    entry = header["file_entry"][file - first]
    directory = header["include_directory"][entry.dir_index - first] if entry.dir_index >= first else b""
    return posixpath.normpath(posixpath.join(folder, _text(directory), _text(entry.name)))


def _name(entry: Any) -> str:
    for _ in range(_LONGEST_CHAIN):
        link = next((key for key in ("DW_AT_abstract_origin", "DW_AT_specification") if key in entry.attributes), None)
        if "DW_AT_name" in entry.attributes or link is None:
            break
        entry = entry.get_DIE_from_attribute(link)
    return _text(_value(entry, "DW_AT_name")) or "?"


def _value(entry: Any, attribute: str) -> Any:
    return entry.attributes[attribute].value if attribute in entry.attributes else None


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode(errors="replace")
