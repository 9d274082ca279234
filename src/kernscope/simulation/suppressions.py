"""Suppression files: findings that a team has judged and wants no more of."""

import fnmatch
import re
from dataclasses import dataclass
from pathlib import Path

from kernscope.errors import InputError
from kernscope.report import Finding, Frame, Location
from kernscope.simulation.options import CHECKS

VERSION = 1
LARGEST_FILE = 1 << 20
_ENTRY = re.compile(r"(?P<kind>\S+)\s+(?P<place>.+?)(?::(?P<line>\d+))?")
_FORM = "write `KIND FILE`, `KIND FILE:LINE` or `KIND FUNCTION()`; `*` matches anything"


@dataclass(frozen=True)
class Suppression:
    kind: str
    place: str
    line: int | None

    def matches(self, finding: Finding) -> bool:
        frames = (frame for place in finding.locations for frame in place.stack)
        return fnmatch.fnmatchcase(finding.kind, self.kind) and any(map(self._names, frames))

    def _names(self, frame: Frame) -> bool:
        if self.place.endswith("()"):
            return fnmatch.fnmatchcase(frame.function, self.place[:-2])
        file = str(Path(frame.file).absolute())
        return self.line in (None, frame.line) and fnmatch.fnmatchcase(file, str(Path("*", self.place)))


def read_suppressions(path: Path) -> list[Suppression]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(LARGEST_FILE + 1)
    if len(text) > LARGEST_FILE:
        raise InputError(f"{path}: a suppression file may hold at most {LARGEST_FILE >> 20} MiB")
    suppressions = []
    for number, line in enumerate(text.splitlines(), 1):
        content = re.sub(r"(^|\s)#.*", "", line).strip()
        if not content or content.split() == ["version", str(VERSION)]:
            continue
        entry = _ENTRY.fullmatch(content)
        here = [Location(str(path), number, text=line)]
        if not entry:
            raise InputError(f"{path}: line {number} is not a suppression", locations=here, help=_FORM)
        if entry["kind"] == "version":
            raise InputError(f"{path}: this kernscope reads version {VERSION} only", locations=here, help="upgrade it")
        if not fnmatch.filter(CHECKS, entry["kind"]):
            advice = f"the kinds are {', '.join(CHECKS)}"
            raise InputError(
                f"{path}: `{entry['kind']}` is not a kind that can be suppressed", locations=here, help=advice
            )
        suppressions.append(Suppression(entry["kind"], entry["place"], int(entry["line"]) if entry["line"] else None))
    return suppressions
