"""`kernscope objects` on a large library against a small one. `.ci/download librocsparse0` brings both."""

import json
import os
import subprocess
import sys
from pathlib import Path

DOWNLOADS = Path(__file__).parent.parent / ".downloads"


def cost(library: Path) -> tuple[float, int, int]:
    """CPU seconds, peak megabytes and code objects."""
    command = [sys.executable, "-m", "kernscope", "objects", "--format", "json", str(library)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        count = len(json.load(process.stdout)["result"]["code_objects"])
        usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, count


if __name__ == "__main__":
    baseline = None
    for package in ("librocrand1", "librocsparse0"):
        library = max((DOWNLOADS / package).rglob("*.so*"), key=lambda path: path.lstat().st_size)
        seconds, megabytes, count = min(cost(library) for _ in range(5))
        baseline = baseline or seconds
        size = library.stat().st_size >> 20
        print(
            f"{package}, {size} MiB, {count} code objects: {seconds / baseline:.2f} x ({seconds:.2f} s), {megabytes} MB"
        )
