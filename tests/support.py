"""Running the command line as a user does."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
STATUS = {"clean": 0, "findings": 1, "incomplete": 2}


def kernscope(*args, env=None, **options):
    """Run one command; `env` is added to the environment."""
    done = subprocess.run(
        [sys.executable, "-m", "kernscope", *map(str, args)],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        timeout=600,
        **options,
    )
    assert 'kernscope/cli/__init__.py", line' not in done.stderr, done.stderr
    assert 'kernscope/__main__.py", line' not in done.stderr, done.stderr
    return done


def report_of(*args, **options):
    """Run one command and return its JSON report, with the command's output under "stdout" and "stderr"."""
    args = list(args)
    end = args.index("--") if "--" in args else len(args)
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "report.json")
        done = kernscope(*args[:end], "--format", "json", "--output", output, *args[end:], **options)
        assert output.exists(), done.stderr
        report = json.loads(output.read_text())
    assert done.returncode == STATUS[report["status"]]
    return report | {"stdout": done.stdout, "stderr": done.stderr}


def unavailable(what):
    """Skip a test whose optional tool or download is missing, except in CI, which installs them all."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not available")


def need(program):
    return shutil.which(program) or unavailable(program)


def downloaded(pattern):
    """A file that `.ci/download` brings."""
    return next(iter(sorted((ROOT / ".downloads").glob(pattern))), None) or unavailable(f"{pattern} (.ci/download)")


def message_of(*args, **options):
    """All that a refused command says."""
    report = report_of(*args, **options)
    assert report["status"] == "incomplete"
    return " ".join(f"{finding['message']} {finding['help']}" for finding in report["findings"])


def line_of(path, text):
    """The number of the first line that holds `text`."""
    return next(number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line)


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


def places(report):
    """Each finding's kind and guilty line."""
    return [(finding["kind"], finding["locations"][0]["line"]) for finding in report["findings"]]


def written(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path
