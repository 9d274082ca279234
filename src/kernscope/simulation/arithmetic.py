"""Tells the runtime whether a number that has lost bits matters."""

from pathlib import Path
from typing import TYPE_CHECKING

from kernscope.simulation.channel import Record
from kernscope.simulation.symbols import Symbols
from kernscope.toolchain.layout import is_ours

if TYPE_CHECKING:
    from kernscope.flow import Flows


_ONLY_WITH_CLANG = (
    "unsigned products that wrap, counts that are narrowed outside a call, unset members of a copied structure, "
    "and a half or a struct that a call reads or writes through a raw pointer: "
    "these checks need clang"
)


class Arithmetic:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._flows: Flows | None = None

    def answer(self, question: Record) -> str:
        """What it decides, in one line; nothing if it is harmless, or a library's own business."""
        place = self._symbols.location(question["frames"])
        if not place or is_ours(question.get("file", "")):
            return ""
        if question["subject"] == "signed":
            return "anything"
        from kernscope.flow import Flows  # most runs never ask

        self._flows = self._flows or Flows()
        stack = [(frame.file, frame.line) for frame in place.stack]
        program = self._symbols.program_of(question["frames"])
        if question["subject"] in ("source", "target"):
            return str(self._flows.alignment_of_copy(Path(program), question["subject"], question["bytes"], stack[0]))
        position = (question["file"], question["line"], question["column"])
        decided = self._flows.decided_by(Path(program), question["subject"], position, stack)
        return ascii(decided)[1:-1] if not decided.isprintable() else decided

    def not_checked(self, compilers: set[str]) -> list[str]:
        if any(not name.startswith("clang") for name in compilers) or (self._flows and self._flows.unreadable):
            return [_ONLY_WITH_CLANG]
        return []
