"""Reasons why a job could not be done. The command line turns each into an incomplete report and status 2."""

from collections.abc import Sequence

from kernscope.report import Finding, Location, Report


class KernscopeError(Exception):
    """The job could not be done; `help` says what to try next."""

    kind = "failure"

    def __init__(
        self, message: str, *, help: str = "", locations: Sequence[Location] = (), notes: Sequence[str] = ()
    ) -> None:
        super().__init__(message)
        self.finding = Finding(self.kind, "error", message, locations=list(locations), notes=list(notes), help=help)

    def __str__(self) -> str:
        places = [f"{place.file}:{place.line}: {place.label or place.text.strip()}" for place in self.finding.locations]
        advice = [f"help: {self.finding.help}"] if self.finding.help else []
        return "\n".join([self.finding.message, *places, *self.finding.notes, *advice])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report of what had been found by then."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


class UsageError(KernscopeError):
    """An argument or option is wrong."""

    kind = "usage-error"


class BadLaunch(UsageError):
    """A block count or a tiling key that the kernel cannot take."""


class InputError(KernscopeError):
    """A file is missing, unreadable, empty, corrupt or past a stated limit."""

    kind = "input-error"

    @classmethod
    def disk_full(cls) -> "InputError":
        return cls("the disk is full", help="free some room, or point KERNSCOPE_CACHE and TMPDIR at another disk")

    @classmethod
    def from_os_error(cls, error: OSError) -> "InputError":
        reason = (error.strerror or str(error)).lower()
        return cls(f"{error.filename}: {reason}" if error.filename else reason)


class MissingToolError(KernscopeError):
    """A program or optional package that the job needs is not installed."""

    kind = "missing-tool"


class CompileError(KernscopeError):
    """The user's source does not compile or link."""

    kind = "compile-error"


class UnsupportedError(KernscopeError):
    """The job needs an API, option or chip that kernscope does not model."""

    kind = "unsupported"
