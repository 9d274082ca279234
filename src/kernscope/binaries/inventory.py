"""Listing and extracting the device code in binaries."""

import hashlib
import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from kernscope.binaries import amdgpu
from kernscope.binaries.model import CodeObject, Inventory
from kernscope.binaries.region import Region
from kernscope.binaries.scanner import Scanner

_SUFFIXES = {"elf": ".co", "spirv": ".spv", "llvm-bitcode": ".bc", "unknown": ".bin"}


def read_binaries(paths: Iterable[Path | str], *, kernels: bool = False, extract_to: Path | None = None) -> Inventory:
    """Find every code object in files and folders.

    With `kernels`, AMD code objects get their kernels too. With `extract_to`, each is also written into that folder.
    Nothing is raised for a bad file: see the result's `complete` and `findings`.
    """
    if extract_to is not None:
        extract_to.mkdir(parents=True, exist_ok=True)
    extracted = count(1)

    def visit(code: CodeObject, region: Region) -> None:
        if kernels and code.vendor == "amd" and code.format == "elf":
            code.kernels = amdgpu.read_kernels(region)
        if extract_to is not None:
            code.metadata["extracted_to"] = str(_extract(code, region, extract_to, next(extracted)))

    scanner = Scanner(visit)
    for path in paths:
        scanner.scan(Path(path))
    return scanner.inventory


def _extract(code: CodeObject, region: Region, folder: Path, number: int) -> Path:
    """Names come from the file, so only harmless characters are kept. Nothing is overwritten, and no link followed."""
    stem = re.sub(r"[^\w.+-]+", "_", f"{code.file.rpartition('/')[2][-120:]}-{code.target[:60]}", flags=re.ASCII)
    suffix = ".o" if code.vendor == "ascend" else _SUFFIXES[code.format]
    path, attempt = folder / f"{number:03}-{stem}{suffix}", 1
    while path.is_symlink() or path.exists():
        if not path.is_symlink() and path.is_file() and _holds(path, region):
            return path
        attempt += 1
        path = folder / f"{number:03}-{stem}.{attempt}{suffix}"
    with path.open("xb") as stream:
        try:
            stream.writelines(region.blocks())
            stream.flush()
        except BaseException:
            path.unlink()
            raise
    return path


def _holds(path: Path, region: Region) -> bool:
    digest = hashlib.sha256()
    for block in region.blocks():
        digest.update(block)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest() == digest.digest()
