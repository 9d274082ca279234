"""From the runtime's snapshot records to a core file."""

from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from kernscope.chips.hardware import THREAD_STATES
from kernscope.corefile.writer import CoreWriter
from kernscope.files import replacing
from kernscope.report import Finding
from kernscope.simulation.channel import Record
from kernscope.simulation.symbols import Symbols


class Snapshot:
    """The file appears when the last record has come. One that is dropped before that leaves nothing behind."""

    def __init__(self, path: Path, finding: Finding, symbols: Symbols, architecture: int) -> None:
        self._symbols = symbols
        self._files = ExitStack()
        file = self._files.enter_context(self._files.enter_context(replacing(path)).open("wb"))
        self._writer = CoreWriter(file, architecture)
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
        groups = [group for core in self._cores for group in core["threads"]]
        self._symbols.learn(record["frames"] for record in self._cores + groups + self._allocations)

        def place(record: Record) -> dict[str, Any] | None:
            location = self._symbols.location(record["frames"])
            return asdict(location) if location else None

        def core_state(core: Record) -> dict[str, Any]:
            threads = [
                {end: [group[end][axis] for axis in "xyz"] for end in ("first", "last")}
                | {"state": THREAD_STATES[group["state"]], "location": place(group)}
                for group in core["threads"]
            ]
            fields = {name: core.get(name) for name in ("name", "state", "block", "waits_for")}
            return fields | {"location": place(core), "threads": threads}

        return {
            "kernel": self._finding.facts.get("kernel", ""),
            "finding": asdict(self._finding),
            "cores": list(map(core_state, self._cores)),
            "allocations": {hex(record["address"]): place(record) for record in self._allocations},
        }
