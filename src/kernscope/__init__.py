"""A debugging workbench for accelerator kernels that needs no accelerator and no vendor toolkit."""

from importlib import import_module
from typing import TYPE_CHECKING

from kernscope.errors import KernscopeError
from kernscope.report import Finding, Report

if TYPE_CHECKING:
    from kernscope.launching import Kernel, Tiling, inout, load, out, workspace

__all__ = ["Finding", "Kernel", "KernscopeError", "Report", "Tiling", "inout", "load", "out", "workspace"]


def __getattr__(name: str) -> object:
    """Launching needs NumPy, which most commands start without."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("kernscope.launching"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
