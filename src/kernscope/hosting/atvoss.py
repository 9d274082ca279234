"""Finds the user's own copy of atvoss, the vendor's library for the 950's element-wise and reducing operators."""

import os
import platform
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kernscope.chips import find_chip
from kernscope.report.source import LINKS_FOLDER
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.cache import cached, digest

_ARCHITECTURE = 3510
_HEADERS = "pkg_inc/op_common/atvoss"
_SOURCES = "src/op_common/atvoss"
_KERNEL_HELPERS = "include/op_common/op_kernel"
# From a folder above the operator. A repository's own build fetches it into the first.
_CHECKOUTS = ("third_party/opbase", "opbase", "ops-base")
_FOLDERS_ABOVE = 7


@dataclass(frozen=True)
class Atvoss:
    root: Path
    """A checkout of opbase, or a toolkit, which has the headers alone."""

    @property
    def has_sources(self) -> bool:
        return (self.root / _SOURCES).is_dir()

    @property
    def include_folder(self) -> Path:
        """It holds nothing else of opbase, whose other headers need the toolkit's, and are modelled."""
        links = {"atvoss": self.root / _HEADERS, "op_common/atvoss": self.root / _HEADERS}
        if (self.root / _KERNEL_HELPERS).is_dir():
            links["op_kernel"] = self.root / _KERNEL_HELPERS

        def make(folder: Path) -> None:
            (folder / LINKS_FOLDER / "op_common").mkdir(parents=True)
            for name, target in links.items():
                (folder / LINKS_FOLDER / name).symlink_to(target)

        return cached("operators", digest(links, LINKS_FOLDER), make) / LINKS_FOLDER

    def sources_for(self, included: Iterable[Path]) -> list[Path]:
        """The tiling of each family, such as `reduce`, whose tiling header is among these files."""
        headers = (self.root / _HEADERS).resolve()
        tilings = {file.resolve() for file in included if "atvoss" in file.parts and "_tiling" in file.name}
        families = {file.parent.name for file in tilings if file.parent.parent == headers}
        return sorted(source for family in families for source in (self.root / _SOURCES / family).glob("*.cpp"))


def is_built_on_atvoss(chip: str | None) -> bool:
    """Whether operators of this chip may be."""
    return find_chip(chip).architecture == _ARCHITECTURE


def find_atvoss(start: Path, options: BuildOptions) -> Atvoss | None:
    """The first that has its tiling's sources, or else the first."""
    if not is_built_on_atvoss(options.chip):
        return None
    found = [Atvoss(root) for root in _candidates(start, options.include_dirs) if (root / _HEADERS).is_dir()]
    return max(found, key=lambda each: each.has_sources, default=None)


def _candidates(start: Path, include_dirs: Sequence[Path]) -> Iterator[Path]:
    for folder in include_dirs:
        yield folder.resolve()
        yield from folder.resolve().parents[:2]
    for above in start.resolve().parents[:_FOLDERS_ABOVE]:
        yield from (above / name for name in _CHECKOUTS)
    if toolkit := os.environ.get("ASCEND_HOME_PATH"):
        yield from (Path(toolkit).absolute() / name for name in ("", f"{platform.machine()}-linux"))
