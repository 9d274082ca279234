"""What the functions of an object file refer to. It must have been compiled with a section for each symbol."""

import re
from collections import defaultdict
from pathlib import Path

from kernscope.toolchain.compiler import Compiler, run_tool

_SYMBOL = re.compile(r"^[0-9a-f]+ .{7} (?P<section>\S+)\t[0-9a-f]+ +(?:\.hidden )?(?P<name>\S+)$", re.MULTILINE)
_SECTION = re.compile(r"^ *\d+ (?P<name>\S+) +(?:[0-9a-f]+ +){3}(?P<offset>[0-9a-f]+) ", re.MULTILINE)
_TARGET = re.compile(r"^[0-9a-f]+ R_\w+ +([^\s+-]+)", re.MULTILINE)
_NOT_CODE = (".debug", ".eh_frame")


class CallGraph:
    def __init__(self, compiler: Compiler, object_file: Path) -> None:
        listing = run_tool([compiler.tool("objdump"), "-htrw", object_file]).decode("latin-1")
        head, *relocations = listing.split("\nRELOCATION RECORDS FOR [")
        self._offsets = {found["name"]: int(found["offset"], 16) for found in _SECTION.finditer(head)}
        self._sections = {
            found["name"]: found["section"] for found in _SYMBOL.finditer(head) if found["section"] != "*UND*"
        }
        self._targets: dict[str, set[str]] = defaultdict(set)
        for text in relocations:
            section = text[: text.index("]")]
            if not section.startswith(_NOT_CODE):
                self._targets[section].update(_TARGET.findall(text))

    def defined(self, prefix: str) -> list[str]:
        return [name for name in self._sections if name.startswith(prefix)]

    def defines(self, symbol: str) -> bool:
        return symbol in self._sections

    def file_offset(self, symbol: str) -> int:
        return self._offsets[self._sections[symbol]]

    def reached_beside(self, symbol: str) -> set[str]:
        """Every symbol that can be reached from the functions which refer to this one."""
        names = {symbol, self._sections[symbol]}
        queue = [section for section, targets in self._targets.items() if targets & names]
        visited, reached = set(queue), set()
        while queue:
            for target in self._targets.get(queue.pop(), ()):
                reached.add(target)
                section = self._sections.get(target, target)
                if section not in visited:
                    visited.add(section)
                    queue.append(section)
        return reached
