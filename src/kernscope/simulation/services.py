"""Generated code may have a half in Python, in a higher package. Its records name that class, so we need not."""

import pkgutil
from collections.abc import Callable
from typing import Protocol

from kernscope.report import Finding
from kernscope.simulation.channel import Record
from kernscope.simulation.options import RunOptions

Explanation = Callable[[Finding], None]


class Service(Protocol):
    """Made from the run's options, once for each process that asks."""

    def answer(self, request: Record) -> str: ...

    def explanation(self, finding: Record) -> Explanation | None:
        """What to add to a finding that has just been made."""


class Services:
    def __init__(self, options: RunOptions) -> None:
        self._options = options
        self._running: dict[tuple[int, str], Service] = {}
        self._explanations: dict[int, list[Explanation]] = {}

    def answer(self, request: Record) -> str:
        key = request["process"], request["service"]
        if key not in self._running:
            self._running[key] = pkgutil.resolve_name(request["service"])(self._options)
        return self._running[key].answer(request)

    def explained(self, finding: Record) -> Record:
        """A finding is sent again when its count has risen, and still describes its first occurrence."""
        if finding["id"] not in self._explanations:
            asked = [each for (process, _), each in self._running.items() if finding.get("process", process) == process]
            self._explanations[finding["id"]] = list(filter(None, (each.explanation(finding) for each in asked)))
        return finding | {"explanations": self._explanations[finding["id"]]}
