"""A folder that stands where a build expects the vendor's toolkit: CMake packages, a compiler and empty libraries."""

import shlex
import shutil
import sys
from pathlib import Path

from kernscope.chips import chip_names
from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.stand_in import stand_in_files, write_link_library
from kernscope.toolchain.user_toolkit import libraries_in

CANN_PATH_VARIABLE = "KERNSCOPE_BISHENG_CANN_PATH"
"""How the folder's compiler script names the library that it was made for."""
_MODULES = Path(__file__).parent / "cmake"
_LIBRARIES = (
    *("tiling_api", "platform", "register", "graph_base", "graph", "unified_dlog", "ascendcl", "acl_rt", "runtime"),
    *("ascendalog", "c_sec", "error_manager", "profapi", "mmpa", "ascendc_runtime", "ascend_dump", "exe_graph"),
    *("nnopbase", "ascend_hal", "opapi", "msprofiler", "rt2_registry", "opp_registry", "acl_op_compiler"),
)
_SCRIPTS = ("bisheng", "op_package")
# For bash. CMake reads its variables in each project of a build, also in one that never looks for the toolkit.
_ENVIRONMENT = """export ASCEND_HOME_PATH=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export ASCEND_TOOLKIT_HOME=$ASCEND_HOME_PATH ASCEND_OPP_PATH=${ASCEND_HOME_PATH%/toolkit/*}/opp
export CMAKE_PREFIX_PATH=$ASCEND_HOME_PATH${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
export CMAKE_CXX_COMPILER_LAUNCHER="$ASCEND_HOME_PATH/bin/bisheng;--in-front-of"
export CMAKE_CXX_LINKER_LAUNCHER=$CMAKE_CXX_COMPILER_LAUNCHER
unset ASCEND_CUSTOM_OPP_PATH
"""
_FORWARDED = {
    "lib/cmake/ASC/ASCConfig.cmake": "asc.cmake",
    "compiler/tikcpp/ascendc_kernel_cmake/ASCConfig.cmake": "asc.cmake",
    "lib/cmake/tikicpulib/tikicpulibConfig.cmake": "tikicpulib.cmake",
    "tools/tikicpulib/lib/cmake/tikicpulibConfig.cmake": "tikicpulib.cmake",
    "tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake": "ascendc.cmake",
    "compiler/tikcpp/ascendc_kernel_cmake/ascendc.cmake": "ascendc.cmake",
}


def toolkit_folder(cann_path: Path | None = None) -> Path:
    """Its path is what `CMAKE_PREFIX_PATH` or `ASCEND_CANN_PACKAGE_PATH` is set to."""
    if cann_path:
        libraries_in(cann_path)  # a wrong folder is refused now, and not in the middle of a build
    library = str(cann_path.resolve()) if cann_path else ""

    def make(folder: Path) -> None:
        shutil.copytree(_MODULES, folder / "cmake")
        files = {f"lib64/lib{name}.a": "!<arch>\n" for name in _LIBRARIES}
        files |= {
            name: f'include("${{CMAKE_CURRENT_LIST_DIR}}/{"../" * name.count("/")}cmake/{module}")\n'
            for name, module in _FORWARDED.items()
        }
        files |= {f"python/{name}": text for name, text in stand_in_files().items()}
        files["chips"] = "".join(f"{name}\n" for name in chip_names())
        files |= {
            "empty.cpp": "",
            "set_env.sh": _ENVIRONMENT,
            "bin/setenv.bash": '. "${BASH_SOURCE[0]%/*}/../set_env.sh"\n',
        }
        for script in _SCRIPTS:
            files[f"bin/{script}"] = (
                f"#!/bin/sh\nexport {CANN_PATH_VARIABLE}={shlex.quote(library)}\n"
                f'exec {shlex.quote(sys.executable)} -P -m kernscope.cli.{script} "$@"\n'
            )
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        for script in _SCRIPTS:
            (folder / "bin" / script).chmod(0o755)
        (folder / "include").mkdir()
        write_link_library(folder / "python")

    modules = [path.read_bytes() for path in sorted(_MODULES.iterdir())]
    key = digest(sys.executable, library, Path(__file__).read_bytes(), chip_names(), stand_in_files(), *modules)
    return cached("toolkit", key, make, expires=False)
