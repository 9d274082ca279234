"""What a command found, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

SCHEMA = 1

Severity = Literal["error", "warning", "note"]
Status = Literal["clean", "findings", "incomplete"]
Role = Literal["cause", "alternative", "fallout", "benign"]

EXIT_STATUS: dict[Status, int] = {"clean": 0, "findings": 1, "incomplete": 2}


@dataclass(frozen=True)
class Frame:
    """One call on the way to a location."""

    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Location:
    """A line of the user's source or log. Lines count from 1; line 0 stands for the whole file."""

    file: str
    line: int
    label: str = ""
    stack: tuple[Frame, ...] = ()
    """The user's calls that led here, innermost first."""
    text: str = ""
    """The line itself, so that a report can be shown without the file."""


@dataclass
class Finding:
    """One mistake, however often it was made. The first location is the guilty one."""

    kind: str
    severity: Severity
    message: str
    count: int = 1
    locations: list[Location] = field(default_factory=list)
    facts: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    help: str = ""
    role: Role | None = None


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

        return to_text(self)
