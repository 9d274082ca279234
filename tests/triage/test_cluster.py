import json
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from support import need, unavailable
from triage_logs import opening, plog

ISOLATED = ("--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")


def test_two_nodes_are_read_in_place_and_a_failing_one_is_named():
    need("ip")
    if not find_spec("ray"):
        unavailable("Ray")
    if subprocess.run([need("unshare"), *ISOLATED, "true"], check=False).returncode:
        unavailable("a network namespace")
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # Ray's socket paths must be short
        folder = Path(scratch)
        for name in ("head", "worker", "logs"):
            (folder / name).mkdir()
        (folder / "head/run.log").write_text("[rank0]: " + plog("EI0002: notify wait timeout", "10:30:00.000.000"))
        (folder / "head/head-only.log").write_text("step 1\n")
        (folder / "worker/run.log").write_text("step 1\n[rank9]: " + plog(opening()))
        script = Path(__file__).with_name("two_nodes.sh")
        command = ["unshare", *ISOLATED, "sh", script, folder, sys.executable]
        done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        report, refused = (json.loads((folder / name).read_text()) for name in ("report.json", "refused.json"))

    assert report["status"] == "incomplete"
    cause, waited, problem = report["findings"]
    assert (cause["kind"], cause["facts"]["node"], cause["facts"]["rank"]) == ("local-out-of-bounds", "127.0.0.3", 9)
    assert (cause["locations"][0]["file"], cause["locations"][0]["line"]) == (f"127.0.0.3:{folder}/logs/run.log", 2)
    assert (waited["role"], waited["facts"]["node"]) == ("fallout", "127.0.0.2")
    assert problem["message"] == f"127.0.0.3:{folder}/logs/head-only.log: no such file or directory"
    assert "cannot join the Ray cluster" in refused["findings"][0]["message"]
