"""What a command found, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kernscope.report.finding import Finding

SCHEMA = 1

Status = Literal["clean", "findings", "incomplete"]

EXIT_STATUS: dict[Status, int] = {"clean": 0, "findings": 1, "incomplete": 2}


@dataclass
class Report:
    """The outcome of one command."""

    command: str
    findings: list[Finding] = field(default_factory=list)
    result: dict[str, Any] = field(default_factory=dict)
    complete: bool = True
    """False when the job could not be done in full; a finding says why."""
    strict: bool = False
    """Whether warnings count as errors."""
    pictures: list[bytes] = field(default_factory=list, repr=False)
    """PNG files, which only the HTML form shows."""

    @property
    def status(self) -> Status:
        if not self.complete:
            return "incomplete"
        counted = ("error", "warning") if self.strict else ("error",)
        return "findings" if any(finding.severity in counted for finding in self.findings) else "clean"

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.status]

    def __str__(self) -> str:
        from kernscope.report.text import to_text  # Rich is slow to load and JSON users never need it

        return to_text(self.findings, self.command, self.status)
