"""A debugging workbench for accelerator kernels that needs no accelerator and no vendor toolkit."""

from kernscope.errors import KernscopeError
from kernscope.report import Finding, Report

__all__ = ["Finding", "KernscopeError", "Report"]
