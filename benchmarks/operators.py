"""A repeated call of an operator against a repeated `launch` of its kernel, and a sweep on two cores against one."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import kernscope

FOLDER = Path(__file__).parent.parent / "examples/scale_rows"
SWEEP = ("--shape=x=R,C", "--shape=bias=C", "--shape=y=R,C", "--range=R=1..64", "--range=C=1..20000", "--count=1200")
REPEATS = 500


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Wall time: the best of three, after one run that builds."""
    work()
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        times.append((time.perf_counter() - start) / repeats)
    return min(times)


def sweep(jobs: int) -> None:
    """Held to that many cores, since even one worker has other processes beside it."""
    cores = sorted(os.sched_getaffinity(0))[:jobs]
    command = [sys.executable, "-m", "kernscope", "sweep", str(FOLDER), "-DFIXED", *SWEEP, f"--jobs={jobs}"]
    subprocess.run(command, check=True, capture_output=True, preexec_fn=partial(os.sched_setaffinity, 0, cores))


def main() -> None:
    x, y = np.ones((2, 3, 101), np.float32)
    operator = kernscope.load_operator(FOLDER)
    kernel = kernscope.load(FOLDER / "op_kernel/scale_rows.cpp", defines={"DTYPE_X": "float"})
    tiling = kernel.tiling(**operator(x=x, y=kernscope.out(y)).result["tiling"]["fields"])
    arguments = (x, None, kernscope.out(y), kernscope.workspace(), tiling)
    launch = seconds(partial(kernel.launch, 3, *arguments, tiling_key=1), REPEATS)
    call = seconds(partial(operator, x=x, y=kernscope.out(y)), REPEATS)
    print(f"launch {launch * 1000:.2f} ms, call {call * 1000:.2f} ms: {call / launch:.2f} x")
    one, two = seconds(partial(sweep, 1)), seconds(partial(sweep, 2))
    print(f"sweep on one core {one:.1f} s, on two {two:.1f} s: {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()
