"""Ascend kernel files, and the places where host libraries keep them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from kernscope.binaries.elf import EM_ASCEND, Elf, machine_of
from kernscope.binaries.model import CodeObject, Kernel
from kernscope.binaries.region import Region

BACK_TO_BACK = ".aicore_binary"
COUNTED = ".ascend.kernel."

_METADATA = ".ascend.meta"
_FAMILY_OF_FLAGS = {0x930000: "ascend-a2a3", 0x940000: "ascend-a2a3", 0x8A0000: "ascend310p"}
_SOC = re.compile(r"(?<![a-z0-9])ascend\d{3}(?:_9\d+|[a-z]+\d?)?(?![a-z0-9])", re.IGNORECASE)
_KERNEL_TYPES = {
    1: "AICORE",
    2: "AIC",
    3: "AIV",
    4: "MIX_AIC_MAIN",
    5: "MIX_AIV_MAIN",
    6: "AIC_ROLLBACK",
    7: "AIV_ROLLBACK",
}
_FEATURES = {1: "printf", 2: "hardware-sync", 3: "l2-hint", 4: "simt-printf", 5: "assert"}
_KERNEL_NUMBERS = {
    2: "cross_core_sync",
    7: "compiler_ub_bytes",
    8: "stack_bytes",
    11: "early_start",
    13: "deterministic",
    15: "block_count",
    18: "scheduling_mode",
}
_CORES = {
    **dict.fromkeys(["AIC", "AIC_ROLLBACK", "RT_DEV_BINARY_MAGIC_ELF_AICUBE"], "aic"),
    **dict.fromkeys(["AIV", "AIV_ROLLBACK", "RT_DEV_BINARY_MAGIC_ELF_AIVEC", "VectorCore"], "aiv"),
    **dict.fromkeys(["AICORE", "AiCore"], "aicore"),
}
_DESCRIPTION_FACTS = {
    "coreType": "core_type",
    "magic": "magic",
    "taskRation": "core_ratio",
    "opParaSize": "tiling_bytes",
}


def describe(region: Region, place: str, description: Region | None = None) -> CodeObject:
    """`place` is the path or section that may name the SoC; `description` is the operator's .json file."""
    elf = Elf(region)
    flags = elf.file["e_flags"]
    socs = _SOC.findall(place)
    target = socs[-1].lower() if socs else _FAMILY_OF_FLAGS.get(flags, f"ascend-{flags:#x}")
    sections = {name: elf.content(header) for name, header in elf.sections(_METADATA)}
    metadata = {"debug_info": any(elf.sections(".debug_line"))} | _described(description)
    if _METADATA in sections:
        numbers = [value.unpack("I", 0, "a feature")[0] for kind, value in _records(sections[_METADATA]) if kind == 4]
        metadata["features"] = [_FEATURES.get(number, str(number)) for number in dict.fromkeys(numbers)]
    kernels = list(_kernels(elf, sections, metadata))
    return CodeObject(region.name, "ascend", target, "elf", region.size, kernels=kernels, metadata=metadata)


def _kernels(elf: Elf, sections: dict[str, Region], file_facts: dict[str, Any]) -> Iterator[Kernel]:
    symbols = {symbol.name: symbol for symbol in elf.global_symbols()}
    functions = [symbol for symbol in symbols.values() if symbol.type == "STT_FUNC"]
    # Functions that were not inlined are global too. An entry has metadata, or a `name__` with its argument size.
    entries = [each for each in functions if f"{_METADATA}.{each.name}" in sections or f"{each.name}__" in symbols]
    for symbol in entries or [each for each in functions if "." not in each.name]:
        section = sections.get(f"{_METADATA}.{symbol.name}")
        facts = _kernel_facts(section) if section else {}
        clues = [facts.get("kernel_type"), file_facts.get("magic"), file_facts.get("core_type")]
        half = re.search(r"_mix_(ai[cv])$", symbol.name)
        core = half[1] if half else next((_CORES[clue] for clue in clues if clue in _CORES), None)
        yield Kernel(symbol.name, symbol.size, symbol.value, core, facts)


def _records(section: Region) -> Iterator[tuple[int, Region]]:
    offset = 0
    while offset + 4 <= section.size:
        kind, size = section.unpack("HH", offset, "a metadata record")
        yield kind, section.part(offset + 4, size, "a metadata record")
        offset += 4 + size


def _kernel_facts(section: Region) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for kind, value in _records(section):
        number = int.from_bytes(value.peek(4), "little")
        if kind == 1:
            facts["kernel_type"] = _KERNEL_TYPES.get(number, str(number))
        elif kind == 3:
            facts["core_ratio"] = "{}:{}".format(*value.unpack("HH", 0, "a core ratio"))
        elif kind == 16:
            facts["arguments"], facts["argument_bytes"] = value.unpack("II", 0, "a parameter summary")
        elif kind in _KERNEL_NUMBERS:
            facts[_KERNEL_NUMBERS[kind]] = number
    return facts


def _described(description: Region | None) -> dict[str, Any]:
    if description is None:
        return {}
    with description.parsing("the operator's description"):
        fields = json.loads(description.whole("the operator's description"))
        return {name: fields[key] for key, name in _DESCRIPTION_FACTS.items() if isinstance(fields.get(key), str | int)}


def back_to_back(section: Region) -> Iterator[Region]:
    """One kernel file for each source file, with nothing to say where each ends but its own section table."""
    offset = 0
    while (offset := section.skip_zeros(offset)) < section.size:
        rest = _kernel_file(section.after(offset))
        size = Elf(rest).end
        if size < 64:
            raise rest.corrupt("corrupt: a kernel file has no section table")
        yield rest.part(0, size, "a kernel file")
        offset += size


def counted(section: Region) -> Iterator[Region]:
    (count,) = section.unpack("4xI", 0, "the kernel count")
    offset = 8
    for _ in range(count):
        padded, size = section.unpack("4xII", offset, "a kernel's header")
        yield _kernel_file(section.part(offset + 12, size, "a kernel file"))
        offset += 12 + max(padded, size)


def linked_in(elf: Elf) -> Iterator[tuple[str, Region, Region | None]]:
    """Kernel files that were linked as data, each with its name and its .json file."""
    symbols = {symbol.name: symbol for symbol in elf.global_symbols(containing=b"_o_start\0")}

    def data(stem: str) -> Region | None:
        start, end = symbols.get(f"{stem}_start"), symbols.get(f"{stem}_end")
        if start is None or end is None or not isinstance(start.section, int):
            return None
        header = elf.header(start.section)
        return elf.content(header).part(start.value - header["sh_addr"], end.value - start.value, f"`{stem}`")

    for name in symbols:
        match = re.fullmatch(r"(_binary_.*)_o_start", name)
        if match and (region := data(f"{match[1]}_o")) and machine_of(region) == EM_ASCEND:
            yield name, region, data(f"{match[1]}_json")


def _kernel_file(region: Region) -> Region:
    if machine_of(region) != EM_ASCEND:
        raise region.corrupt("corrupt: an Ascend kernel file should start here")
    return region
