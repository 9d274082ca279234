"""Whether a kernel's tiles and buffers fit on chip for every input that its guards admit."""

from kernscope.footprint.analysis import footprint

__all__ = ["footprint"]
