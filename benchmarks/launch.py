"""A repeated small launch from Python, against starting `python -c "import numpy"`. All times are CPU time."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import kernscope

SOURCE = Path(__file__).parent.parent / "examples/operator/op_kernel/gap.cpp"
CASES = [(303, 3, 1000), (48 * 256, 48, 100), (48 << 16, 48, 3)]
"""Elements, blocks and repeats."""


def cpu_seconds(work: Callable[[], object]) -> float:
    """Of this process, and of the children that end meanwhile."""

    def now() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = now()
    work()
    return now() - start


def load() -> kernscope.Kernel:
    return kernscope.load(SOURCE, entry="gap", defines={"DTYPE_X": "half"})


def sweep(kernel: kernscope.Kernel, total: int, blocks: int, repeats: int) -> None:
    x, y, z = np.ones((3, total), np.float16)
    with kernel:  # its process ends here, and so is counted
        for _ in range(repeats):
            plan = kernel.tiling(total=total, perCore=total // blocks, limit=6.0)
            report = kernel.launch(blocks, x, y, kernscope.out(z), kernscope.workspace(0), plan, tiling_key=2)
            assert not report.findings
    assert not z.any()


def main() -> None:
    kernel = load()
    sweep(kernel, 303, 3, 1)
    command, one_thread = [sys.executable, "-c", "import numpy"], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    baseline = min(cpu_seconds(lambda: subprocess.run(command, check=True, env=one_thread)) for _ in range(5))
    times = {'python -c "import numpy"': baseline, "load, already built": min(cpu_seconds(load) for _ in range(3))}
    for case in CASES:
        seconds = cpu_seconds(lambda case=case: sweep(kernel, *case))  # type: ignore[misc]
        times[f"launch, {case[0]} elements on {case[1]} blocks"] = seconds / case[2]
    for name, seconds in times.items():
        print(f"{name:40} {seconds * 1000:8.2f} ms {seconds / baseline:8.3f} x")


if __name__ == "__main__":
    main()
