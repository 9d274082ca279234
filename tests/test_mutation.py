import subprocess
import sys

from support import EXAMPLES, ROOT


def test_only_harmless_mutants_of_an_example_survive(tmp_path):
    command = [sys.executable, ROOT / "benchmarks/mutation/score.py", EXAMPLES / "softmax.asc"]
    *survivors, counts = subprocess.check_output(command, text=True, cwd=tmp_path).splitlines()
    assert [line.partition("; ")[2] for line in survivors] == [
        "shrink a buffer: allocator.Alloc<float>(kColumns)",  # the reductions' scratch, which has room to spare
        "drop a barrier: PipeBarrier<PIPE_ALL>()",  # the kernel ends there anyway
    ]
    on_its_line, matched = (int(count.split()[0]) for count in counts.split(", ")[:2])
    assert on_its_line > 5
    assert on_its_line + matched > 10
