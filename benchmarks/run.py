"""The virtual NPU with every check on, each figure against a baseline from the same run. Times are CPU time."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from kernscope.simulation import run_sources

KERNELS = Path(__file__).with_name("kernels")
EXAMPLES = Path(__file__).parent.parent / "examples"
LENGTH = 1 << 24
REPEATS = 5
PLAIN_ADD = f"""
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <vector>
int main() {{
  std::vector<float> x({LENGTH}, 1), y({LENGTH}, 2), z({LENGTH}, 3);
  double best = 1e9;
  for (int repeat = 0; repeat < {REPEATS}; ++repeat) {{
    const clock_t start = clock();
    for (size_t i = 0; i < z.size(); ++i) z[i] = x[i] + y[i];
    asm volatile("" ::"r"(z.data()) : "memory");
    best = std::min(best, double(clock() - start) / CLOCKS_PER_SEC);
  }}
  printf("%f\\n", best);
}}
"""
HELLO = '#include <iostream>\nint main() { std::cout << "hello" << std::endl; }\n'


def kernel_cost(source: str, *arguments: int) -> tuple[float, int]:
    """Seconds and shadow bytes of the program's quickest launch."""
    report = run_sources([KERNELS / source], [*map(str, arguments)])
    if report.findings:
        sys.exit(str(report))
    return min((launch["cpu_microseconds"] / 1e6, launch["shadow_bytes"]) for launch in report.result["kernels"])


def compiled(text: str, program: Path, *flags: str) -> Path:
    subprocess.run(["g++", *flags, "-xc++", "-", "-o", program], input=text, text=True, check=True)
    return program


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tiled_add(scratch: Path) -> None:
    plain = float(subprocess.check_output(compiled(PLAIN_ADD, scratch / "add", "-O3")))
    for times, blocks in ((1, 8), (1, 48), (10, 48)):
        seconds, shadow = kernel_cost("tiled_add.asc", times * LENGTH, blocks, REPEATS)
        print(
            f"tiled add of {times} x 2^24 floats on {blocks} cores: {seconds / plain / times:.1f} x a plain -O3 loop "
            f"({seconds * 1e3:.0f} ms against {times * plain * 1e3:.0f} ms), "
            f"shadow memory {shadow / (12 * times * LENGTH):.1%} of the data"
        )


def scalar_loop(scratch: Path) -> None:
    rounds = 500
    seconds, _ = min(kernel_cost("scalar_loop.asc", rounds) for _ in range(3))
    program = compiled((KERNELS / "scalar_loop.asc").read_text(), scratch / "scalar", "-DPLAIN", "-O0")
    memcheck = min(float(subprocess.check_output(["valgrind", "-q", program, str(rounds)])) for _ in range(3))
    print(f"scalar loop: {seconds / memcheck:.1f} x memcheck ({seconds:.2f} s against {memcheck:.2f} s)")


def edit_to_report(scratch: Path) -> None:
    shutil.copy(EXAMPLES / "host.h", scratch)
    source = scratch / "add.asc"
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    edits, hellos = [], []
    for edit in range(REPEATS):
        source.write_text(f"{(EXAMPLES / 'add.asc').read_text()}int edit_{os.getpid()}_{edit};\n")
        start = children_seconds()
        subprocess.run(
            [sys.executable, "-m", "kernscope", "run", source], env=environment, capture_output=True, check=True
        )
        middle = children_seconds()
        compiled(HELLO, scratch / "hello")
        edits.append(middle - start)
        hellos.append(children_seconds() - middle)
    ours, hello = min(edits), min(hellos)
    print(f"edit to report: {ours / hello:.1f} x an iostream compile ({ours:.2f} s against {hello:.2f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in (tiled_add, scalar_loop, edit_to_report):
            if benchmark.__name__ in sys.argv[1:] or not sys.argv[1:]:
                benchmark(Path(folder))
