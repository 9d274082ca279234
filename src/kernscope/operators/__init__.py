"""Whole operators. Every way of calling one takes the same path: choose the types, run its tiling, launch."""

from kernscope.operators.formats import in_format
from kernscope.operators.operator import Operator, load_operator

__all__ = ["Operator", "in_format", "load_operator"]
