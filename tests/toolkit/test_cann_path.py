"""`--cann-path`, on a small library of our own in a toolkit's layout."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from kernels import SMALL_TOOLKIT, twin_tests
from support import kernscope, line_of, message_of, need, places, report_of, written

import kernscope as api

KERNEL = """#include "adv_api/math/triple.h"
using namespace AscendC;
__global__ __aicore__ void triple(GM_ADDR x, GM_ADDR z) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer((__gm__ float*)x);
  out.SetGlobalBuffer((__gm__ float*)z);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 8), scratch(TPosition::VECCALC, 32, 8);
  DataCopy(tile, in, 8);
  pipe_barrier(PIPE_ALL);
  if (TILING_KEY_IS(0) || TILING_KEY_IS(1)) Triple(tile, tile, scratch, 8);
  if (TILING_KEY_IS(1)) Triple(tile, tile, scratch, 8);
  pipe_barrier(PIPE_ALL);
  printf("the third is %f\\n", tile.GetValue(2));
  DumpTensor(tile, 7, 8);
  DataCopy(out, tile, 8);
}
"""
MAIN = """#include "acl/acl.h"
int main() {
  aclrtSetDevice(0);
  float values[8] = {0, 1, 2, 3};
  void* memory;
  aclrtMalloc(&memory, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  triple<<<1, nullptr, nullptr>>>(memory, memory);
  aclrtSynchronizeDevice();
  aclrtFree(memory);
}
"""
WITH_IT = ("--cann-path", SMALL_TOOLKIT)

test_faulty, test_fixed = twin_tests(Path(__file__).parent / "kernels")


@pytest.fixture(autouse=True)
def _clang():
    need("clang++-19")


@pytest.fixture
def program(tmp_path):
    return written(tmp_path / "triple.asc", KERNEL + MAIN)


def test_a_program_prints_and_dumps(program):
    report = report_of("run", *WITH_IT, program)
    assert (report["findings"], report["result"]["libraries"]) == ([], ["toolkit"])
    assert "the third is 6.0" in report["stdout"]
    assert "desc=7" in report["stdout"]
    assert "9.0" in report["stdout"]


def test_from_python_with_tiling_keys(tmp_path):
    x, z = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    with api.load(written(tmp_path / "triple.cpp", KERNEL), cann_path=SMALL_TOOLKIT) as kernel:
        for key, factor in ((0, 3), (1, 9)):
            assert kernel.launch(1, x, api.out(z), tiling_key=key).findings == []
            np.testing.assert_array_equal(z, factor * x)


def test_two_sources_link(tmp_path, program):
    other = written(tmp_path / "other.asc", '#include "kernel_operator.h"\n')
    assert report_of("run", *WITH_IT, program, other)["findings"] == []


def test_it_is_never_chosen_silently_and_the_help_names_it(program):
    assert "--cann-path" in message_of("run", program, env={"ASCEND_HOME_PATH": str(SMALL_TOOLKIT)})
    assert report_of("check", *WITH_IT, program)["findings"] == []


def test_an_error_inside_the_library_is_on_the_users_line(tmp_path):
    source = written(tmp_path / "bad.asc", KERNEL.replace("DataCopy(tile, in, 8)", "tile.ReinterpretCast<void>()"))
    assert places(report_of("check", *WITH_IT, source)) == [("compile-error", line_of(source, "Reinterpret"))]


def test_the_hosts_sizes_are_the_vendors_or_missing(tmp_path):
    host = '#include "tiling/temporary/elementwise.h"\nint plan() { return GetGeluMinTmpSize(TensorShape({8}), 4); }\n'
    assert report_of("check", *WITH_IT, written(tmp_path / "sizes.asc", KERNEL + host))["findings"] == []
    source = written(tmp_path / "host.asc", KERNEL + "void plan() { AscendC::LayerNormPlan plan(8); }\n")
    assert "`AscendC::LayerNormPlan` is neither" in message_of("check", *WITH_IT, source)


def test_through_cmake(tmp_path, program):
    lines = ["cmake_minimum_required(VERSION 3.21)", "find_package(ASC REQUIRED)", "project(p LANGUAGES ASC CXX)"]
    written(tmp_path / "CMakeLists.txt", "\n".join([*lines, "add_executable(demo triple.asc)"]))
    toolkit = kernscope("toolkit", *WITH_IT).stdout.strip()
    for step in (["-B", "build", f"-DCMAKE_PREFIX_PATH={toolkit}"], ["--build", "build"]):
        subprocess.run([need("cmake"), *step], cwd=tmp_path, check=True, capture_output=True)
    assert report_of("run", tmp_path / "build/demo")["result"]["libraries"] == ["toolkit"]


def test_in_the_debugger(program):
    need("gdb")
    commands = [f"break triple.asc:{line_of(program, 'IS(0)')}", "run", "step", "ascend print tile 3 1"]
    done = kernscope("debug", *WITH_IT, program, "--batch", *(word for each in commands for word in ("-ex", each)))
    assert "if (TILING_KEY_IS(1))" in done.stdout
    assert "{9" in done.stdout, done.stdout + done.stderr


def test_folders_that_cannot_be_taken(tmp_path, program):
    def refusal(folder, **options):
        return message_of("run", "--cann-path", folder, program, **options)

    assert "no such folder" in refusal(tmp_path / "absent")
    assert "is not a CANN toolkit" in refusal(tmp_path)
    assert "CANN 8" in refusal(written(tmp_path / "old/tikcpp/tikcfw/kernel_operator.h", "").parents[2])
    assert "needs clang" in refusal(SMALL_TOOLKIT, env={"KERNSCOPE_CXX": "g++"})

    queues = shutil.copytree(SMALL_TOOLKIT, tmp_path / "later") / "asc/impl/basic_api/queues.h"
    queues.write_text(queues.read_text().replace("FreeBuffer", "GiveBack"))
    assert "defines no `TQueBind::FreeBuffer`" in refusal(tmp_path / "later")
    queues.write_text("static_assert(false);")
    (tmp_path / "later/asc/include/adv_api/kernel_tiling.h").unlink()
    assert "kernel_tiling.h is missing" in refusal(tmp_path / "later")


def test_a_library_that_does_not_compile_is_no_fault_of_the_kernel(tmp_path, program):
    operations = shutil.copytree(SMALL_TOOLKIT, tmp_path / "later") / "asc/impl/basic_api/operations.h"
    operations.write_text(operations.read_text() + "inline void later() { an_instruction_of_tomorrow(); }\n")
    message = message_of("check", "--cann-path", tmp_path / "later", program)
    assert "this release of the toolkit cannot be" in message
