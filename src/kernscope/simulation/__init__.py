"""Running programs on the virtual NPU."""

from kernscope.simulation.options import RunOptions
from kernscope.simulation.program import run_program, run_sources

__all__ = ["RunOptions", "run_program", "run_sources"]
