"""Where an operator's folder keeps its host code, and the folders that its repository's build would search."""

import re
from collections.abc import Iterator
from pathlib import Path

SOURCE_SUFFIXES = (".cpp", ".cc")
_FOR_OTHER_CHIPS = re.compile(r"arch(?!32|22)\d\d|regbase|_apt\b")
_NOT_FOR_TILING = re.compile(r"(^|/)(op_api|tests?)/|infer_?shape|_infer\b|_proto\b|(^|/)(aclnn|fallback)_")
_DEEPEST_OPERATOR = 5
_SHARED_HEADERS = ("common/inc", "common/inc/op_host", "common/include", "common/stub/op_tiling")


def is_for_other_chips(file: Path, folder: Path) -> bool:
    return bool(_FOR_OTHER_CHIPS.search(str(file.relative_to(folder))))


def host_sources(folder: Path) -> list[Path]:
    """Those with the definition and the tiling."""
    host = folder / "op_host"
    sources = (file for file in sorted(host.rglob("*")) if file.suffix in SOURCE_SUFFIXES and file.is_file())
    return [
        file
        for file in sources
        if not is_for_other_chips(file, host) and not _NOT_FOR_TILING.search(str(file.relative_to(host)))
    ]


def include_folders(folder: Path) -> Iterator[Path]:
    yield from (folder / "op_host", folder)
    for root in folder.parents[:_DEEPEST_OPERATOR]:
        if shared := [root / name for name in _SHARED_HEADERS if (root / name).is_dir()]:
            yield from (root, *shared)
            return
