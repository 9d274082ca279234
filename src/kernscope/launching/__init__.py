"""Launching one kernel, which needs no host program, on NumPy arrays."""

from kernscope.launching.arguments import Structure, inout, out, workspace
from kernscope.launching.kernel import Kernel, PreparedLaunch, load
from kernscope.launching.tiling import Tiling

__all__ = ["Kernel", "PreparedLaunch", "Structure", "Tiling", "inout", "load", "out", "workspace"]
