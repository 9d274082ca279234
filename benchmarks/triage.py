"""CPU time of `kernscope triage` against `grep -c ERROR` on the same file, start-up included, and its peak memory.

Usage: python benchmarks/triage.py [MEGABYTES]
"""

import json
import os
import random
import string
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROUTINE = (
    ("RUNTIME", "[stream.cc:942]{pid} TryDelRecordedTask:del public task from stream, stream_id=2, tailTaskId={n}"),
    ("RUNTIME", "[engine.cc:609]{pid} ProcessTaskReport:report receive, stream_id=2, sq_id=2, task_id={n}, sq_head=7."),
    ("ASCENDCL", "[memory.cpp:138]{pid} aclrtMalloc: start to execute aclrtMalloc, size = {n}"),
    ("GE", "[graph_manager.cc:3699]{pid} RunGraph:graph {n} has 412 nodes, workspace at 0x12c0c0{n:06x}, timeout=-1"),
    ("DRV", "[devmm_svm.c:311][ascend][curpid:{pid},{pid}][drv][devmm][alloc]va=0x12c1{n:08x}; size={n}; side=1"),
)
ALARMING = ("RUNTIME", "[config.cc:707]{pid} ReadConfig:read optional key {n} failed, error is ignored")
UNKNOWN = ("APP", "[loader.cpp:76]{pid} Load:cannot read shard {n}")
FAULT = (
    "RUNTIME",
    "[device_error_core_proc.cc:645]{pid} PrintCoreInfo:The error from device(chipId:0, dieId:0), serial number is 1, "
    "there is an exception of aivec error, core id is 5, error code = 0x800000, dump info: pc start: 0x1000, "
    "current: 0x1094",
)


def line(level: str, form: tuple[str, str], index: int, rng: random.Random) -> str:
    pid, clock = 4100 + index % 8, f"10:{index // 60_000 % 60:02}:{index // 1000 % 60:02}.{index % 1000:03}.001"
    return f"[{level}] {form[0]}({pid},python3):2026-02-01-{clock} {form[1].format(pid=pid, n=rng.randrange(10**6))}\n"


def info_level(index: int, rng: random.Random) -> str:
    """One line in 100 has an alarming word in it, and one in 1,000 is an error."""
    if index % 1000 == 0:
        return line("ERROR", UNKNOWN, index, rng)
    return line("INFO", ALARMING if index % 100 == 1 else rng.choice(ROUTINE), index, rng)


def all_errors(index: int, rng: random.Random) -> str:
    return line("ERROR", rng.choice((*ROUTINE, UNKNOWN)), index, rng)


def all_different(index: int, rng: random.Random) -> str:
    """The worst case: no line is like another, so each is read in full."""
    return line("ERROR", ("APP", "".join(rng.choices(string.ascii_lowercase + " ", k=60))), index, rng)


def write(path: Path, make: Callable[[int, random.Random], str], megabytes: int) -> None:
    """A block of 100,000 different lines, far more than the reader remembers, is repeated; a fault comes last."""
    rng = random.Random(0)
    block = "".join(make(index, rng) for index in range(100_000)).encode()
    with path.open("wb") as file:
        while file.tell() < megabytes * 10**6:
            file.write(block)
        file.write(line("ERROR", FAULT, 100_000, rng).encode())


def measure(command: list[str]) -> tuple[float, float, bytes]:
    """CPU seconds, peak megabytes and the output. The output is piped: grep stops early when it goes nowhere."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def main() -> None:
    size = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for name, make, megabytes, runs in (
        ("info-level log", info_level, size, 3),
        ("every line an error", all_errors, size, 1),
        ("every line a different error", all_different, min(size, 23), 1),
    ):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "plog.log")
            write(path, make, megabytes)
            grep = min(measure(["grep", "-c", "ERROR", str(path)])[0] for _ in range(runs))
            command = [sys.executable, "-m", "kernscope", "triage", str(path), "--format", "json"]
            seconds, peak, output = min(measure(command) for _ in range(runs))
        verdict = json.loads(output)["result"]["verdict"]
        print(f"{name}, {megabytes} MB: {seconds / grep:.1f} x grep ({seconds:.2f} s), peak {peak:.0f} MB, {verdict}")


if __name__ == "__main__":
    main()
