"""A Ray cluster of two nodes on loopback, in namespaces of its own."""

import json
import shlex
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from support import need, unavailable

ISOLATED = ("--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
HEAD = "127.0.0.2:6379"


@contextmanager
def cluster_folder():
    """The nodes see its `head` and its `worker` as `logs`."""
    need("ip")
    if not find_spec("ray"):
        unavailable("Ray")
    if subprocess.run([need("unshare"), *ISOLATED, "true"], check=False).returncode:
        unavailable("a network namespace")
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:  # Ray's socket paths must be short
        for name in ("head", "worker", "logs"):
            Path(scratch, name).mkdir()
        yield Path(scratch)


def reports_on_two_nodes(folder, *commands, cpus=0):
    outputs = [folder / f"{index}.json" for index in range(len(commands))]
    lines = [
        shlex.join(map(str, [sys.executable, "-m", "kernscope", *words, "--format", "json", "--output", output]))
        for words, output in zip(commands, outputs, strict=True)
    ]
    (folder / "commands.sh").write_text("".join(f"{line} || true\n" for line in lines))
    command = ["unshare", *ISOLATED, "sh", Path(__file__).with_name("two_nodes.sh"), folder, sys.executable, str(cpus)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(output.read_text()) for output in outputs]
