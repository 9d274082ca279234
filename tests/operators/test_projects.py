"""The `npu_op_` functions of CMake, and programs that use the packages which they make."""

import shutil
import subprocess

import pytest
from support import EXAMPLES, kernscope, need, written

PROJECT = """cmake_minimum_required(VERSION 3.16)
project(operators CXX)
find_package(ASC REQUIRED)
npu_op_package(rows TYPE {} CONFIG INSTALL_PATH ${{CMAKE_SOURCE_DIR}}/made)
add_subdirectory(op_host)
npu_op_kernel_sources(kernels OP_TYPE ScaleRows KERNEL_DIR op_kernel KERNEL_FILE renamed.cpp)
npu_op_kernel_options(kernels ALL OPTIONS -g --save-temp-files -DSCALE=Muls)
npu_op_kernel_options(kernels ScaleRows COMPUTE_UNIT Ascend310P3 OPTIONS -DSCALE=Adds)
npu_op_kernel_library(kernels SRC_BASE ${{CMAKE_SOURCE_DIR}} TILING_LIBRARY tiling)
npu_op_package_add(rows LIBRARY kernels)"""
HOST = """npu_op_code_gen(SRC scale_rows.cpp PACKAGE rows OUT_DIR ${{ASCEND_AUTOGEN_PATH}})
file(GLOB generated ${{ASCEND_AUTOGEN_PATH}}/aclnn_*.cpp)
npu_op_library(cust_opapi ACLNN ${{generated}})
npu_op_library(tiling TILING scale_rows.cpp)
target_compile_definitions(tiling PRIVATE {} _GLIBCXX_USE_CXX11_ABI=0)
npu_op_package_add(rows LIBRARY cust_opapi tiling)"""


@pytest.fixture
def shell(tmp_path):
    need("cmake")
    start = f"source '{kernscope('toolkit').stdout.strip()}/set_env.sh'; export ASCEND_OPP_PATH=$PWD/opp; set -e"

    def run(script, status=0):
        done = subprocess.run(["bash", "-c", f"{start}\n{script}"], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def lay_out(folder, kind, define, linking):
    project = shutil.copytree(EXAMPLES / "scale_rows", folder / "project")
    kernel = project / "op_kernel/scale_rows.cpp"
    written(kernel.with_name("renamed.cpp"), kernel.read_text().replace("Muls", "SCALE"))
    written(project / "CMakeLists.txt", PROJECT.format(kind))
    written(project / "op_host/CMakeLists.txt", HOST.format(define))
    start = "cmake_minimum_required(VERSION 3.16)\nproject(app CXX)\nadd_executable(app ../project/test_aclnn.cpp)\n"
    written(folder / "app/CMakeLists.txt", start + linking)
    kernel.write_text("#error this is not the file that the project names")


def test_an_installer(shell, tmp_path):
    linking = """target_include_directories(app PRIVATE $ENV{ASCEND_OPP_PATH}/vendors/rows/op_api/include)
        target_link_directories(app PRIVATE $ENV{ASCEND_HOME_PATH}/lib64 $ENV{ASCEND_OPP_PATH}/vendors/rows/op_api/lib)
        target_link_libraries(app PRIVATE cust_opapi nnopbase ascendcl)"""
    lay_out(tmp_path, "RUN", "UNUSED", linking)
    shell("cmake -S project -B build; cmake --build build --target binary package; project/made/custom_opp_*.run")
    assert "0 elements are wrong" in shell("cmake -S app -B app/build; cmake --build app/build; app/build/app")
    assert "renamed.cpp:16" in shell("app/build/app 1 9000", status=1)

    real = written(tmp_path / "board/vendors/rows/op_api/lib/libcust_opapi.so", "for a board")
    assert "for a real device" in shell("project/made/custom_opp_*.run --install-path=$PWD/board", status=2)
    assert real.read_text() == "for a board"


def test_a_library(shell, tmp_path):
    lay_out(tmp_path, "STATIC", "FIXED", "find_package(rows REQUIRED)\ntarget_link_libraries(app rows::rows nnopbase)")
    shell("cmake -S project -B build; cmake --build build --target install")
    shell("cmake -S app -B app/build -DCMAKE_PREFIX_PATH=$PWD/project/made; cmake --build app/build")
    assert "0 elements are wrong" in shell("app/build/app 1 9000")
