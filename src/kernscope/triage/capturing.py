"""Running a command with its logs kept apart."""

import os
import shutil
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from kernscope.errors import UsageError
from kernscope.report import Finding, Report
from kernscope.triage import capture_folder
from kernscope.triage.diagnose import triage
from kernscope.triage.relay import Relay

_SIGNALLED = 128


@dataclass
class _CaptureReport(Report):
    @property
    def exit_status(self) -> int:
        return int(self.result["exit_code"]) or super().exit_status


def capture(command: Sequence[str], *, folder: str | os.PathLike[str] | None = None) -> Report:
    """Run `command` with a log folder of its own, made inside `folder`, and triage that if the command fails.

    Output and signals pass through. The report's `exit_status` is the command's, or 128 plus the number of the signal
    that ended it.
    """
    if not command:
        raise UsageError("no command was given", help="write it after `--`")
    if shutil.which(command[0]) is None:
        raise UsageError(f"{command[0]}: no such command, or it is not executable")
    home = capture_folder.create(None if folder is None else Path(folder))
    (home / "ascend").mkdir()
    settings = _settings(home / "ascend")
    started = datetime.now().astimezone().isoformat(timespec="seconds")
    manifest = {"command": list(command), "directory": str(Path.cwd()), "environment": settings, "started": started}
    capture_folder.write_manifest(home, manifest)
    relay = Relay(home / "stdout.log", home / "stderr.log")
    status = relay.run(command, os.environ | settings)
    ending: dict[str, int | str] = {"exit_code": status}
    if status < 0:
        names = {number.value: number.name for number in signal.Signals}
        ending = {"exit_code": _SIGNALLED - status, "signal": names.get(-status, f"signal {-status}")}
    problems = relay.problems
    try:
        capture_folder.write_manifest(home, manifest | ending)
    except OSError as error:  # a full disk must not hide the command's status
        problems.append(f"{error.filename}: {error.strerror}")
    found = triage(home) if status else Report("capture", result={"verdict": "none"})
    findings = found.findings + [Finding("input-error", "error", problem) for problem in problems]
    result = found.result | ending | {"folder": str(home)}
    return _CaptureReport("capture", findings, result, complete=found.complete and not problems)


def _settings(ascend_logs: Path) -> dict[str, str]:
    """A level that the user made more verbose than triage needs is kept."""
    return {
        "ASCEND_PROCESS_LOG_PATH": str(ascend_logs.resolve()),
        "ASCEND_GLOBAL_LOG_LEVEL": "0" if os.environ.get("ASCEND_GLOBAL_LOG_LEVEL") == "0" else "1",  # for binSize
        "ASCEND_HOST_LOG_FILE_NUM": "1000",  # by default the oldest files go, and the first error with them
        "ASCEND_LOG_SYNC_SAVE": os.environ.get("ASCEND_LOG_SYNC_SAVE", "1"),
        "ASCEND_LOG_DEVICE_FLUSH_TIMEOUT": os.environ.get("ASCEND_LOG_DEVICE_FLUSH_TIMEOUT", "10000"),
        "AMD_LOG_LEVEL": os.environ.get("AMD_LOG_LEVEL", "").lstrip("0") or "1",
    }
