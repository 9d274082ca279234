"""A terminal, and the machine interface that editors speak."""

import sys
from pathlib import Path

import pexpect
from support import EXAMPLES, kernscope, line_of, need, written

SPINNER = """#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void spin() {
  for (int turn = 0;; ++turn) AscendC::PipeBarrier<PIPE_V>();
}
int main() { aclrtSetDevice(0); spin<<<2, nullptr, nullptr>>>(); }
"""


def started(program, *words):
    need("gdb")
    path = Path(sys.executable).with_name(program)
    return pexpect.spawn(str(path), [*map(str, words)], encoding="utf-8", timeout=300, dimensions=(200, 200))


def test_ctrl_c_stops_on_the_running_cores_line(tmp_path):
    source = written(tmp_path / "spin.asc", SPINNER)
    commands = "set style enabled off", "set confirm off", "break spin.asc:4", "run", "delete"
    with started("kernscope", "debug", source, "--step-limit", 2**60, *(f"--ex={each}" for each in commands)) as gdb:
        gdb.expect_exact("(gdb) ")
        gdb.sendline("continue")
        gdb.expect("Continuing")
        gdb.expect(pexpect.TIMEOUT, timeout=1)
        gdb.sendintr()
        gdb.expect(r"4\s+for \(int turn")
        gdb.sendline("p turn > 0 && $_aiv() >= 0")
        gdb.expect("= true")
        gdb.sendline("quit")
        gdb.expect(pexpect.EOF)


def test_an_editors_conversation(tmp_path):
    source = EXAMPLES / "add.asc"
    line = line_of(source, "Add(zLocal")
    kernscope("build", source, "-o", tmp_path / "add")
    with started("kernscope-gdb", "--interpreter=mi") as gdb:
        for request, reply in (
            ("-enable-pretty-printing", r"\^done"),
            (f"-file-exec-and-symbols {tmp_path}/add", r"\^done"),
            (f"-break-insert -f {source}:{line}", r"\^done"),
            ("-exec-run", rf'\*stopped,reason="breakpoint-hit".*line="{line}"'),
            ("-thread-info", 'name="aiv7"'),
            ("-var-create z * zLocal", r"\^done.*displayhint=\"array\""),
            ("-var-list-children --all-values z 0 1", r'value="\?"'),
            ("-exec-next", rf'\*stopped,reason="end-stepping-range".*line="{line + 1}"'),
            ('-interpreter-exec console "ascend who zLocal"', "written by `Add`"),
            ("-break-delete 1", r"\^done"),
            ("-exec-continue", "all 100003 values are right.*exited-normally"),
        ):
            gdb.sendline(request)
            gdb.expect(reply, timeout=60)
