"""Tensor dumps from a board or the virtual NPU, as arrays to summarise, export and compare.

`kernscope.dumps.heat_map` draws them.
"""

from kernscope.dumps.comparison import Comparison, diff_dumps
from kernscope.dumps.export import export_dump
from kernscope.dumps.model import Dump, Message, Tensor
from kernscope.dumps.reading import read_dump
from kernscope.dumps.summary import show_dump

__all__ = ["Comparison", "Dump", "Message", "Tensor", "diff_dumps", "export_dump", "read_dump", "show_dump"]
