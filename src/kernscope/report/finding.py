"""One mistake and where it was made, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

Severity = Literal["error", "warning", "note"]
Role = Literal["cause", "alternative", "fallout", "benign"]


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
