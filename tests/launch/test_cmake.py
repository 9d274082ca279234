"""The three kinds of project that users have, each configured with one setting."""

import subprocess

import pytest
from support import EXAMPLES, kernscope, need, written

KERNEL = """#include "kernel_operator.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR x, uint32_t count) {
  for (uint32_t i = 0; i < count; ++i) x[i] = VALUE;
}
"""


@pytest.fixture
def built(tmp_path):
    def build(lists, setting):
        written(tmp_path / "CMakeLists.txt", f"cmake_minimum_required(VERSION 3.16)\n{lists}")
        toolkit = kernscope("toolkit").stdout.strip()
        for words in (["-S", ".", "-B", "build", f"-D{setting}={toolkit}"], ["--build", "build"]):
            done = subprocess.run([need("cmake"), *words], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
        return lambda *words: subprocess.run([tmp_path / "build/demo", *words], capture_output=True, text=True)

    return build


def check_fill(run):
    good, bad = run("64"), run("4096")
    assert (good.returncode, good.stdout) == (0, "7\n"), good.stderr
    assert bad.returncode == 1
    assert "[out-of-bounds]" in bad.stderr
    assert "fill.cpp:3" in bad.stderr


def test_find_package_asc(built):
    lists = f"""find_package(ASC REQUIRED)
        project(sample LANGUAGES ASC CXX)
        add_executable(demo "{EXAMPLES}/add.asc")
        target_link_libraries(demo PRIVATE tiling_api platform m)
        target_compile_options(demo PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=dav-2201>)"""
    done = built(lists, "CMAKE_PREFIX_PATH")()
    assert (done.returncode, done.stdout) == (0, "all 100003 values are right\n")


CHOOSE_950 = 'set(CMAKE_ASC_ARCHITECTURES dav-3510 CACHE STRING "")'
PASS_IT_ON = "target_compile_options(demo PRIVATE --npu-arch=${CMAKE_ASC_ARCHITECTURES} --cce-simd-vf-fusion=false)"


@pytest.mark.parametrize(
    ("before", "after", "chip"),
    [(CHOOSE_950, "", "Ascend950"), ("", f"{CHOOSE_950}\n{PASS_IT_ON}", "Ascend950"), ("", PASS_IT_ON, "Ascend910B")],
    ids=["by the variable", "by a compile option", "by default"],
)
def test_a_program_runs_on_the_chip_that_it_was_compiled_for(built, tmp_path, before, after, chip):
    main = '#include "acl/acl.h"\nint main() { aclrtSetDevice(0); printf("%s", aclrtGetSocName()); }'
    lists = f"""{before}
        find_package(ASC REQUIRED)
        project(sample LANGUAGES ASC CXX)
        add_executable(demo "{written(tmp_path / "chip.asc", main)}")
        {after}"""
    assert built(lists, "CMAKE_PREFIX_PATH")().stdout.startswith(chip)


@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_ascendc_library(built, tmp_path, kind):
    written(tmp_path / "fill.cpp", KERNEL)
    written(
        tmp_path / "main.cpp",
        """#include <cstdio>
        #include <cstdlib>
        #include "acl/acl.h"
        #include "aclrtlaunch_fill.h"
        int main(int, char** words) {
          void* x;
          char first;
          aclrtSetDevice(0);
          aclrtMalloc(&x, 64, ACL_MEM_MALLOC_HUGE_FIRST);
          ACLRT_LAUNCH_KERNEL(fill)(1, nullptr, x, atoi(words[1]));
          aclrtSynchronizeDevice();
          aclrtMemcpy(&first, 1, x, 1, ACL_MEMCPY_DEVICE_TO_HOST);
          aclrtFree(x);
          printf("%d\\n", first);
        }""",
    )
    lists = f"""project(sample)
        set(SOC_VERSION Ascend910B3)
        include(${{ASCEND_CANN_PACKAGE_PATH}}/compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
        ascendc_library(kernels {kind} fill.cpp)
        ascendc_compile_definitions(kernels PRIVATE VALUE=7)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE host_intf_pub kernels ascendcl)"""
    check_fill(built(lists, "ASCEND_CANN_PACKAGE_PATH"))


def test_tikicpulib(built, tmp_path):
    written(tmp_path / "fill.cpp", KERNEL)
    written(
        tmp_path / "main.cpp",
        """#include "tikicpulib.h"
        extern "C" __global__ __aicore__ void fill(GM_ADDR x, uint32_t count);
        int main(int, char** words) {
          uint8_t* x = (uint8_t*)AscendC::GmAlloc(64);
          AscendC::SetKernelMode(KernelMode::AIV_MODE);
          ICPU_RUN_KF(fill, 1, x, atoi(words[1]));
          printf("%d\\n", x[0]);
          AscendC::GmFree(x);
        }""",
    )
    lists = """project(sample)
        set(CMAKE_PREFIX_PATH ${ASCEND_CANN_PACKAGE_PATH}/tools/tikicpulib/lib/cmake)
        find_package(tikicpulib REQUIRED)
        add_library(kernels SHARED fill.cpp)
        target_compile_definitions(kernels PRIVATE VALUE=7)
        target_link_libraries(kernels PUBLIC tikicpulib::Ascend910B1)
        add_executable(demo main.cpp)
        target_link_libraries(demo PRIVATE kernels)"""
    check_fill(built(lists, "ASCEND_CANN_PACKAGE_PATH"))


@pytest.mark.parametrize("macro", ["__DAV_C220_VEC__", "__DAV_C220_CUBE__"])
def test_a_header_of_either_kind_of_core_causes_a_rebuild(built, tmp_path, macro):
    header = written(tmp_path / "one side.h", 'AscendC::printf("before\\n");\n')
    body = f'{{\n#ifdef {macro}\n#include "one side.h"\n#endif\n}}\n'
    written(
        tmp_path / "a.asc",
        '#include "acl/acl.h"\n'
        f"__global__ __mix__(1, 1) void k() {body}int main() {{ aclrtSetDevice(0); k<<<1, 0, nullptr>>>(); }}",
    )
    lists = "find_package(ASC REQUIRED)\nproject(sample LANGUAGES ASC CXX)\nadd_executable(demo a.asc)"
    assert "before" in built(lists, "CMAKE_PREFIX_PATH")().stdout
    header.write_text(header.read_text().replace("before", "after"))
    subprocess.run(["cmake", "--build", "build"], cwd=tmp_path, capture_output=True, check=True)
    assert "after" in subprocess.run([tmp_path / "build/demo"], capture_output=True, text=True).stdout
