"""From the kernel name and pc offset in an Ascend fault to the source line."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kernscope.binaries.dwarf import frames_at
from kernscope.binaries.elf import Elf
from kernscope.binaries.model import CodeObject, Inventory, Kernel
from kernscope.binaries.region import Region
from kernscope.binaries.scanner import Scanner
from kernscope.errors import InputError, UsageError
from kernscope.report import Frame


@dataclass(frozen=True)
class FaultSite:
    """Where a pc lies in one kernel file."""

    file: str
    target: str
    kernel: str | None
    bin_size: int
    """The size of the kernel file, which the runtime logs as `binSize`."""
    address: int
    """In the kernel file."""
    in_code: bool
    """False when the address is outside the file's code: the core was running something else."""
    function: str | None
    """The global function that holds the address, by the symbol table."""
    frames: tuple[Frame, ...]
    """Innermost first, with inlined calls. Empty without debug information."""


def find_kernels(inventory: Inventory, name: str) -> list[tuple[CodeObject, Kernel]]:
    """The Ascend kernels called `name`. Logs may leave out the tiling key and the `_mix_aic` or `_mix_aiv`."""
    found = [(code, kernel) for code in inventory.code_objects for kernel in _named(code, name)]
    return [pair for pair in found if pair[1].name == name] or found


def locate_pc(paths: Iterable[Path | str], offset: int, kernel: str | None = None) -> list[FaultSite]:
    """Resolve `offset` (a log's `current` less its `pc start`) from the entry of each kernel that `kernel` names.

    Without `kernel`, the offset counts from the start of the code, and there must be just one kernel file.
    Raises InputError for a bad file and UsageError when no kernel fits.
    """
    paths, sites = list(paths), list[FaultSite]()

    def visit(code: CodeObject, region: Region) -> None:
        if kernel is not None:
            sites.extend(_site(code, region, each.name, each.address + offset) for each in _named(code, kernel))
        elif code.vendor == "ascend" and not sites:
            sites.append(_site(code, region, None, offset))

    scanner = Scanner(visit)
    for path in paths:
        scanner.scan(Path(path))
    for finding in scanner.inventory.findings:
        if finding.severity == "error":
            raise InputError(finding.message, help=finding.help)
    files = [code for code in scanner.inventory.code_objects if code.vendor == "ascend"]
    names, where = [each.name for code in files for each in code.kernels or ()], ", ".join(map(str, paths))
    if not files:
        raise UsageError(f"there is no Ascend kernel in {where}")
    if kernel is None and len(files) > 1:
        example = f"{names[0] if names else 'KERNEL'}+{offset:#x}"
        raise UsageError(f"there are {len(files)} kernel files in {where}", help=f"name the kernel, as in {example}")
    if not sites:
        near = difflib.get_close_matches(kernel or "", names, n=1)
        raise UsageError(f"there is no kernel `{kernel}` in {where}", help=f"did you mean `{near[0]}`?" if near else "")
    return [site for site in sites if site.kernel == kernel] or sites


def _named(code: CodeObject, name: str) -> list[Kernel]:
    pattern = re.compile(rf"(?:{re.escape(name)}(?:_\d+)?|_Z{len(name)}{re.escape(name)}.*)(?:_mix_ai[cv])?")
    return [kernel for kernel in code.kernels or () if code.vendor == "ascend" and pattern.fullmatch(kernel.name)]


def _site(code: CodeObject, region: Region, kernel: str | None, address: int) -> FaultSite:
    elf = Elf(region)
    in_code = any(0 <= address - header["sh_addr"] < header["sh_size"] for _, header in elf.sections(".text"))
    functions = [each for each in elf.global_symbols() if each.type == "STT_FUNC"]
    function = next((each.name for each in functions if 0 <= address - each.value < each.size), None)
    frames = frames_at(elf, address) if in_code else ()
    return FaultSite(code.file, code.target, kernel, code.size, address, in_code, function, frames)
