"""Which of the files inside an input are logs."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from kernscope.reading.text import as_utf8, is_binary
from kernscope.reading.unpacking import HEAD, Member, Problem, unpack

_NOT_LOGS = {".py", ".pyc", ".c", ".cc", ".cpp", ".h", ".hpp", ".cce", ".asc", ".hip", ".sh", ".md", ".html", ".sarif"}
_OWN_FILES = (b'{\n  "schema": ', b'{\n  "format": "kernscope')


@dataclass
class Tally:
    """What was read, and what could not be."""

    logs: int = 0
    size: int = 0
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)

    def merge(self, other: "Tally") -> None:
        self.logs += other.logs
        self.size += other.size
        self.skipped += other.skipped
        self.problems += other.problems


def read_logs(
    name: str, file: IO[bytes], read: Callable[[str, IO[bytes]], None], advance: Callable[[int], None], *, named: bool
) -> Tally:
    """An empty or binary file is a problem if the user `named` it, and is passed over in a folder or an archive."""
    tally = Tally()
    why_none = "the archive holds no log"

    def take(member: Member) -> None:
        nonlocal why_none
        if why_not := _why_no_log(member, named and not member.in_archive):
            tally.skipped += 1
            why_none = why_none if member.in_archive else why_not
            return
        tally.logs += 1
        try:
            read(member.name, as_utf8(member))
        finally:
            tally.size += member.stream.tell()

    tally.problems = unpack(name, file, take, advance)
    if named and not tally.logs and not tally.problems:
        tally.problems.append((name, why_none))
    return tally


def _why_no_log(member: Member, named: bool) -> str:
    head = member.head
    if not head.removeprefix(codecs.BOM_UTF8).strip(b"\0").strip() and len(head) < HEAD:
        return "the file is empty"
    if is_binary(head):
        return "this is a binary file, not a log"
    if not named and (Path(member.name).suffix in _NOT_LOGS or head.startswith(_OWN_FILES)):
        return "not a log"
    return ""
