"""From the runtime's snapshot records to a core file."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kernscope.corefile.writer import CoreWriter
from kernscope.files import replacing
from kernscope.report import Finding
from kernscope.simulation.channel import Record
from kernscope.simulation.symbols import Symbols


class Snapshot:
    """The file appears when the last record has come. One that is dropped before that leaves nothing behind."""

    def __init__(self, path: Path, finding: Finding, symbols: Symbols) -> None:
        self._symbols = symbols
        self._files = ExitStack()
        self._writer = CoreWriter(self._files.enter_context(self._files.enter_context(replacing(path)).open("wb")))
        self._finding = finding
        self._cores: list[Record] = []
        self._allocations: list[Record] = []
        self.written = False

    def take(self, record: Record) -> None:
        match record["record"]:
            case "snapshot-core":
                self._cores.append(record)
            case "snapshot-memory":
                self._writer.begin_memory(record["space"], record["core"], record["address"])
                if not record["core"]:
                    self._allocations.append(record)
            case "snapshot-bytes":
                self._writer.write(record["payload"])
            case "snapshot-undefined":
                self._writer.end_memory(record["payload"])
            case "snapshot-end":
                self._writer.finish(self._state())
                self._files.close()
                self.written = True

    def _state(self) -> dict[str, Any]:
        self._symbols.learn(record["frames"] for record in self._cores + self._allocations)

        def place(record: Record) -> dict[str, Any] | None:
            location = self._symbols.location(record["frames"])
            return asdict(location) if location else None

        fields = ("name", "state", "block", "waits_for")
        return {
            "kernel": self._finding.facts.get("kernel", ""),
            "finding": asdict(self._finding),
            "cores": [{name: core.get(name) for name in fields} | {"location": place(core)} for core in self._cores],
            "allocations": {hex(record["address"]): place(record) for record in self._allocations},
        }
