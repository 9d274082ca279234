"""Starts Python so that importing torch gives it the device."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kernscope.pytorch.building import device_library
from kernscope.pytorch.interpreter import find_interpreter
from kernscope.report import Report
from kernscope.simulation import RunOptions
from kernscope.simulation.program import run_interpreter
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.toolkit import toolkit_folder


def is_python(word: str) -> bool:
    return bool(re.fullmatch(r"python[\d.]*", Path(word).name))


def run_python(
    command: Sequence[str], build: BuildOptions, options: RunOptions, operator_package: Path | None = None
) -> Report:
    """`command` starts with the interpreter. `operator_package` is where EXEC_NPU_CMD is to look first."""
    python = find_interpreter(command[0])
    toolkit = toolkit_folder(build.cann_path)
    environment = {
        "KERNSCOPE_TORCH_DEVICE": str(device_library(python)),
        "PYTHONPATH": _in_front(toolkit / "python", "PYTHONPATH"),
        "PYTHONUNBUFFERED": "1",  # a kernel that traps ends the process at once
    }
    if operator_package:
        environment["ASCEND_CUSTOM_OPP_PATH"] = _in_front(operator_package, "ASCEND_CUSTOM_OPP_PATH")
        environment["LD_LIBRARY_PATH"] = _in_front(operator_package / "op_api/lib", "LD_LIBRARY_PATH")
    return run_interpreter(python.program, command[1:], replace(options, chip=build.chip), environment)


def _in_front(folder: Path, variable: str) -> str:
    return os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
