"""Tensor dumps from a board or the virtual NPU, as arrays to summarise, export and compare.

`kernscope.dumps.heat_map` draws them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kernscope.dumps.comparison import Comparison, diff_dumps
    from kernscope.dumps.export import export_dump
    from kernscope.dumps.model import Dump, Message, Tensor
    from kernscope.dumps.reading import read_dump
    from kernscope.dumps.summary import show_dump

__all__ = ["Comparison", "Dump", "Message", "Tensor", "diff_dumps", "export_dump", "read_dump", "show_dump"]


def __getattr__(name: str) -> object:
    """These load NumPy, which a run that only prints text does without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{each}") for each in ("model", "reading", "export", "summary", "comparison"))
    return next(getattr(module, name) for module in modules if hasattr(module, name))
