"""Where an operator's folder keeps its code, and the folders that its repository's build would search."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kernscope.chips import find_chip
from kernscope.hosting.atvoss import find_atvoss
from kernscope.hosting.build_files import dependencies
from kernscope.report.source import LINKS_FOLDER
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.cache import cached, digest

SOURCE_SUFFIXES = (".cpp", ".cc")
# By the architecture that is being built for.
_FOR_OTHER_CHIPS = {
    2201: re.compile(r"arch(?!32|22)\d\d|regbase|_apt\b|_simt"),
    3510: re.compile(r"arch(?!35)\d\d|ascend910b/"),
}
_NOT_FOR_TILING = re.compile(r"(^|/)(op_api|tests?)/|infer_?shape|_infer\b|_proto\b|(^|/)(aclnn|fallback)_")
_DEEPEST_OPERATOR = 5
_UMBRELLA = "kernel_operator.h"
# Each below a repository's root.
_SHARED_HEADERS = ("common/inc", "common/inc/op_host", "common/include", "common/stub/op_tiling", "utils/inc")
_SHARED_SOURCES = ("common/src", "utils/src")  # not common/stub, whose functions do nothing in place of the toolkit's
_SHARED_KERNEL_HEADERS = ("common/include/kernel", "utils/inc/kernel")


def is_for_other_chips(file: Path, folder: Path, chip: str | None) -> bool:
    return bool(_FOR_OTHER_CHIPS[find_chip(chip).architecture].search(str(file.relative_to(folder))))


def own_chip(folder: Path) -> str | None:
    """The 950, for an operator whose definition names it and not the default chip."""
    text = b"".join(file.read_bytes() for file in (folder / "op_host").rglob("*") if _is_code(file))
    names_it = re.search(rf'AddConfig\s*\(\s*"{find_chip("950").soc}"'.encode(), text)
    may_name_the_default = re.search(rf'[(,]\s*"?{find_chip().soc}"?\s*[,)]|AddConfig\s*\(\s*\w'.encode(), text)
    return "950" if names_it and not may_name_the_default else None


def host_sources(folder: Path, chip: str | None) -> list[Path]:
    """Those with the definition and the tiling."""
    host = folder / "op_host"
    return [file for file in _sources_in(host) if _is_for_the_tiling(file, host, chip)]


def further_sources(folder: Path, included: Iterable[Path], chip: str | None) -> dict[Path, bool]:
    """Where the host code may find what it lacks, nearest first, and whether each is for this chip's tiling."""
    operators = [folder, *_related(folder)]
    operators += sorted(
        {parent.parent for file in included for parent in file.resolve().parents if parent.name == "op_host"}
    )
    places = [*(operator / "op_host" for operator in operators), *_below_roots(folder, _SHARED_SOURCES)]
    return {
        file: _is_for_the_tiling(file, place, chip) for place in dict.fromkeys(places) for file in _sources_in(place)
    }


def include_folders(folder: Path) -> list[Path]:
    """For host code."""
    folders = [folder / "op_host", folder]
    if roots := _roots(folder):
        folders += [folder.parent, *roots, *_below_roots(folder, _SHARED_HEADERS)]
    folders += [place for operator in _related(folder) for place in (operator / "op_host", operator.parent)]
    return list(dict.fromkeys(folders))


def kernel_include_folders(source: Path, options: BuildOptions) -> list[Path]:
    """The vendor's build puts each operator's `op_kernel` side by side, and `#include "../other/x.h"` relies on it."""
    folder = next((parent.parent for parent in source.parents[:2] if parent.name == "op_kernel"), None)
    atvoss = find_atvoss(source, options)
    library = [atvoss.include_folder] if atvoss else []
    if not folder:
        return library
    kernels = [*(each for root in _roots(folder) for each in sorted(root.glob("*/*/op_kernel")))]
    kernels += [*sorted(folder.parent.glob("*/op_kernel")), *(each / "op_kernel" for each in _related(folder))]
    siblings = {each.parent.name: each for each in kernels if each.is_dir()}  # the later one wins
    for shared in _below_roots(folder, ["common/inc/op_kernel"]):
        siblings.setdefault("inc", shared)

    def make(mirror: Path) -> None:
        (mirror / LINKS_FOLDER / ".below").mkdir(parents=True)
        for name, sibling in siblings.items():
            (mirror / name).symlink_to(sibling)
        # A toolkit's include path has folders just below this header, so `../kernel_operator.h` is found there.
        (mirror / _UMBRELLA).write_text(f"#include <{_UMBRELLA}>\n")

    mirror = cached("operators", digest(siblings, _UMBRELLA), make)
    shared_folders = [*_below_roots(folder, _SHARED_KERNEL_HEADERS), *folder.parent.glob("common/op_kernel")]
    return [mirror / LINKS_FOLDER, mirror / LINKS_FOLDER / ".below", *shared_folders, *library]


def _is_for_the_tiling(file: Path, place: Path, chip: str | None) -> bool:
    return not is_for_other_chips(file, place, chip) and not _NOT_FOR_TILING.search(str(file.relative_to(place)))


def _is_code(file: Path) -> bool:
    return file.suffix in (".h", ".hpp", *SOURCE_SUFFIXES) and file.is_file()


def _roots(folder: Path) -> list[Path]:
    """The repository's, and that of a group of operators with shared headers of its own."""
    parents = folder.parents[:_DEEPEST_OPERATOR]
    return [root for root in parents if any((root / name).is_dir() for name in _SHARED_HEADERS)]


def _below_roots(folder: Path, names: Iterable[str]) -> list[Path]:
    return [root / name for root in _roots(folder) for name in names if (root / name).is_dir()]


def _related(folder: Path) -> list[Path]:
    """The operators that it depends on, directly or not, and its group's shared code."""
    found = [folder]
    for operator in found:  # the list grows
        for name in dependencies(operator):
            found += [place for place in list(_folders_named(name, operator))[:1] if place not in found]
    shared = (host.parent for name in ("*common", "*utils") for host in sorted(folder.parent.glob(f"{name}/op_host")))
    return list(dict.fromkeys([*found, *shared]))[1:]


def _folders_named(name: str, beside: Path) -> Iterator[Path]:
    roots = _roots(beside)
    for group in (beside.parent, *roots, *(group for root in roots for group in sorted(root.iterdir()))):
        if (group / name / "op_host").is_dir() or (group / name / "op_kernel").is_dir():
            yield (group / name).resolve()


def _sources_in(place: Path) -> list[Path]:
    return [file for file in sorted(place.rglob("*")) if file.suffix in SOURCE_SUFFIXES and file.is_file()]
