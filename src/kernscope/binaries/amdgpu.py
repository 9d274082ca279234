"""One AMD code object: its target, its version and its kernels."""

import msgpack  # type: ignore[import-untyped]

from kernscope.binaries.bundles import Entry
from kernscope.binaries.elf import ELF, EM_AMDGPU, Elf
from kernscope.binaries.model import CodeObject, Kernel
from kernscope.binaries.processors import SPIRV, gfx_name, processor_named, processor_numbered
from kernscope.binaries.region import Region
from kernscope.binaries.target_id import TargetId

SPIRV_MAGIC = b"\x03\x02\x23\x07"

_FORMATS = {ELF: "elf", SPIRV_MAGIC: "spirv", b"BC\xc0\xde": "llvm-bitcode"}
_OSABI_HSA = 64
_ISA_NOTE = ("AMD", 3)
_METADATA_NOTE = ("AMDGPU", 32)
_VERSION_2_KERNEL = "STT_LOOS"
# Version 2 has no features: it counts the xnack variant of a gfx9 processor as the next stepping.
_VERSION_2_XNACK = {"gfx901": "gfx900", "gfx903": "gfx902", "gfx905": "gfx904", "gfx907": "gfx906"}
_KERNEL_FACTS = {
    ".sgpr_count": "sgprs",
    ".vgpr_count": "vgprs",
    ".agpr_count": "agprs",
    ".group_segment_fixed_size": "lds_bytes",
    ".private_segment_fixed_size": "scratch_bytes",
    ".kernarg_segment_size": "argument_bytes",
    ".wavefront_size": "wavefront_size",
}


def describe(region: Region, entry: Entry | None = None) -> CodeObject:
    """Read no more than the ELF header: a library can hold hundreds of code objects."""
    form = _FORMATS.get(region.peek(4), "unknown")
    target, version = entry.target if entry else None, None
    if form == "elf":
        abi, abi_version, machine, table, flags, count = region.unpack("7xBB9xH20xQI8xH", 0, "a code object's header")
        if machine != EM_AMDGPU:
            raise region.corrupt(f"corrupt: code for an AMD GPU has the ELF machine number {machine}", 18)
        region.part(table, 64 * count, "a code object's section table")
        version = abi_version + 2 if abi == _OSABI_HSA else None
        # Only `hipv4` IDs are sure to state the features; for other kinds the runtime goes by the header too.
        if not (entry and target and entry.id.startswith("hipv4-")):
            target = _header_target(region, version, flags) or target or f"unknown-{flags & 0xFF:#x}"
    elif form == "spirv":
        target = SPIRV
    return CodeObject(region.name, "amd", str(TargetId.read(target or "unknown")), form, region.size, version=version)


def _header_target(region: Region, version: int | None, flags: int) -> str | None:
    if version == 2 and (noted := _noted_target(region, flags)):
        return noted
    processor = processor_numbered(flags & 0xFF)
    if processor is None:
        return None
    if version is None or version < 4:
        signs = {"xnack": "+" if flags & 0x100 else "-"}
        if version != 2:
            signs["sramecc"] = "+" if flags & 0x200 else "-"
    else:
        settings = {"xnack": flags >> 8 & 3, "sramecc": flags >> 10 & 3}
        signs = {name: "+" if setting == 3 else "-" for name, setting in settings.items() if setting >= 2}
    return str(TargetId(processor.name, {name: signs[name] for name in processor.features if name in signs}))


def _noted_target(region: Region, flags: int) -> str | None:
    for owner, kind, note in Elf(region).notes():
        if (owner, kind) == _ISA_NOTE:
            name = gfx_name(*note.unpack("4xIII", 0, "the ISA note"))
            processor = processor_named(_VERSION_2_XNACK.get(name, name))
            # Early compilers put no processor in the flags, and xnack in the lowest bit.
            xnack = name in _VERSION_2_XNACK or flags & (0x100 if processor_numbered(flags & 0xFF) else 1)
            return processor.name + (f":xnack{'+' if xnack else '-'}" if "xnack" in processor.features else "")
    return None


def read_kernels(region: Region) -> list[Kernel]:
    elf = Elf(region)
    symbols = {symbol.name: symbol for symbol in elf.global_symbols()}
    facts: dict[str, dict[str, int]] = {
        name: {} for name, symbol in symbols.items() if f"{name}.kd" in symbols or symbol.type == _VERSION_2_KERNEL
    } | _kernel_facts(elf)
    return [
        Kernel(name, symbol.size if symbol else 0, symbol.value if symbol else 0, metadata=metadata)
        for name, metadata in facts.items()
        for symbol in [symbols.get(name)]
    ]


def _kernel_facts(elf: Elf) -> dict[str, dict[str, int]]:
    facts = {}
    for owner, kind, note in elf.notes():
        if (owner, kind) == _METADATA_NOTE:
            with note.parsing("the kernel metadata"):
                for kernel in msgpack.unpackb(note.whole("the kernel metadata")).get("amdhsa.kernels", []):
                    known = {label: int(kernel[key]) for key, label in _KERNEL_FACTS.items() if key in kernel}
                    facts[str(kernel[".name"])] = known
    return facts
