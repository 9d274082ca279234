"""`kernscope dump show` on binary dumps of 1 MiB a block, against a bare NumPy pass over the same values."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCKS = 48
REPEATS = 3
# Both sides get compiled bytecode, as an installed package has.
BYTECODE = tempfile.TemporaryDirectory()
SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": BYTECODE.name}

# Each step is a process of its own, so that none inherits another's peak memory.
WRITE = """
import sys
from pathlib import Path
import numpy as np
from kernscope.dumps.printout import Printout
from kernscope.dumps.records import CoreRecords, tensor_record

folder, dtype, size, blocks, launches = Path(sys.argv[1]), sys.argv[2], *map(int, sys.argv[3:])
data = np.random.default_rng(0).normal(size=size // np.dtype(dtype).itemsize).astype(dtype).tobytes()
records = [tensor_record(data, dtype, n % 4) for n in range(((1 << 20) - 48) // (size + 32))]
cores = [CoreRecords("AIV", block, records) for block in range(blocks)]
workspace = Printout(cores, block_dim=blocks, cann="8.5").files()["workspace.bin"]
for launch in range(launches):
    (folder / f"{launch}.bin").write_bytes(workspace)
    (folder / f"{launch}.raw").write_bytes(data * len(records) * blocks)
"""
BARE = """
import sys
from pathlib import Path
import numpy as np

for path in Path(sys.argv[1]).glob("*.raw"):
    values = np.fromfile(path, sys.argv[2]).astype(np.float32, copy=False)
    values.min(), values.max(), values.mean(), values.std(), np.isfinite(values).all()
"""


def cost(*arguments: object) -> tuple[float, float]:
    """CPU seconds and peak megabytes of one Python process."""
    command = [sys.executable, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | SETTINGS)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measure(dtype: str, tensor_bytes: int, launches: int = 1) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cost("-c", WRITE, folder, dtype, tensor_bytes, BLOCKS, launches)
        bare, _ = min(cost("-c", BARE, folder, dtype) for _ in range(REPEATS))
        seconds, peak = min(cost("-m", "kernscope", "dump", "show", folder) for _ in range(REPEATS))
    print(
        f"{BLOCKS * launches} MiB in {dtype} tensors of {tensor_bytes} bytes: "
        f"{seconds / bare:.1f} x NumPy ({seconds:.2f} s against {bare:.2f} s), {peak:.0f} MB"
    )
    return seconds


if __name__ == "__main__":
    once = measure("float16", 8192)
    measure("float32", 8192)
    measure("float16", (1 << 20) - 96)
    measure("float16", 1024)
    measure("float16", 256)
    print(f"ten times the size takes {measure('float16', 8192, launches=10) / once:.1f} x the time")
