import json
import signal
import subprocess
import sys

import pytest
from support import kernscope
from triage_logs import FAULT

from kernscope.errors import InputError
from kernscope.triage import capture, triage

WRITES_A_PLOG = (
    'printf %s "$1" > "$ASCEND_PROCESS_LOG_PATH/plog.log"; echo "$ASCEND_GLOBAL_LOG_LEVEL $AMD_LOG_LEVEL"; '
    "cat >&2; exit 7"
)


def test_a_failure_is_triaged_and_everything_passes_through(tmp_path):
    environment = {"ASCEND_GLOBAL_LOG_LEVEL": "3", "AMD_LOG_LEVEL": "4"}
    done = kernscope(
        "capture", "--", "sh", "-c", WRITES_A_PLOG, "sh", FAULT, cwd=tmp_path, env=environment, input="in\n"
    )
    assert (done.returncode, done.stdout) == (7, "1 4\n")
    assert done.stderr.startswith("in\ncause[local-out-of-bounds]")
    (folder,) = (tmp_path / "kernscope-captures").iterdir()
    assert (folder / "stdout.log").read_text() == "1 4\n"
    assert triage(folder).result["verdict"] == "local-out-of-bounds"


def test_each_run_gets_its_own_folder(tmp_path):
    reports = [capture(["echo", word], folder=tmp_path) for word in ("one", "two")]
    assert [report.exit_status for report in reports] == [0, 0]
    assert sorted(path.read_text() for path in tmp_path.glob("*/stdout.log")) == ["one\n", "two\n"]


def test_a_signal_reaches_the_command_and_its_death_is_no_clean_run(tmp_path):
    command = [sys.executable, "-m", "kernscope", "capture", "--format", "json", "sh", "-c", "echo up; exec sleep 60"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"up\n"
        process.send_signal(signal.SIGTERM)
        result = json.loads(process.stderr.read())["result"]
    assert process.returncode == 128 + signal.SIGTERM
    assert (result["signal"], result["verdict"]) == ("SIGTERM", "undetermined")


def test_a_missing_command_is_named_and_leaves_nothing(tmp_path):
    done = kernscope("capture", "--", "no-such-program", cwd=tmp_path)
    assert done.returncode == 2
    assert "no-such-program" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_format_1_opens_and_a_later_format_is_refused(tmp_path):
    manifest = tmp_path / "capture.json"
    manifest.write_text('{\n  "format": "kernscope-capture", "version": 1, "command": ["job"], "exit_code": 3}')
    assert "status 3" in triage(tmp_path).findings[0].message
    manifest.write_text('{"format": "kernscope-capture", "version": 2}')
    with pytest.raises(InputError, match="version 2"):
        triage(tmp_path)
