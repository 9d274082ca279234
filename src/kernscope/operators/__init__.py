"""Whole operators. Every way of calling one takes the same path: choose the types, run its tiling, launch."""

from kernscope.operators.operator import Operator, load_operator

__all__ = ["Operator", "load_operator"]
