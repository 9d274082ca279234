"""Running a Python program with PyTorch's "npu" device."""

from kernscope.pytorch.running import is_python, run_python

__all__ = ["is_python", "run_python"]
