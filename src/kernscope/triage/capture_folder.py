"""The folder that `capture` keeps a run in."""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

from kernscope.errors import InputError, UsageError
from kernscope.files import replacing
from kernscope.report import Finding, Location

FORMAT = "kernscope-capture"
VERSION = 1
MANIFEST = "capture.json"
DEFAULT_PARENT = Path("kernscope-captures")
_LARGEST_MANIFEST = 8 << 20


def create(folder: Path | None) -> Path:
    """A new folder inside `folder`, which no other run has used or will."""
    parent = folder or DEFAULT_PARENT
    if parent.exists() and not parent.is_dir():
        raise UsageError(f"{parent}: not a folder")
    parent.mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=parent))


def write_manifest(folder: Path, fields: dict[str, Any]) -> None:
    with replacing(folder / MANIFEST, again=True) as scratch:
        scratch.write_text(json.dumps({"format": FORMAT, "version": VERSION, **fields}, indent=2) + "\n")


def recorded_failure(folder: Path) -> Finding | None:
    """If this is a capture of a command that failed: the finding to give should its logs show no error."""
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes()) if path.is_file() and path.stat().st_size < _LARGEST_MANIFEST else None
    except (OSError, ValueError, RecursionError):
        return None  # some other program's file, which the scan reads or reports like the rest
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        return None
    if manifest.get("version") != VERSION:
        message = (
            f"{path}: capture format version {manifest.get('version')}, and this kernscope reads version {VERSION}"
        )
        raise InputError(message, help="upgrade kernscope")
    if not (status := manifest.get("exit_code")):
        return None
    how = f"was ended by {manifest['signal']}" if manifest.get("signal") else f"exited with status {status}"
    advice = "Read the end of stderr.log. For SIGKILL, look in `dmesg` for the out-of-memory killer."
    message = f"the command {how}, and its logs hold no error"
    return Finding("undetermined", "error", message, locations=[Location(str(path), 0)], help=advice, role="cause")
