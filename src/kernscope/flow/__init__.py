"""Where a number goes in a kernel, by the code that clang made of it.

Wrapping and narrowing are legal, and hashes do both on purpose. So when one happens in a run, the runtime asks what the
result goes on to decide. Most runs never ask, and pay nothing.
"""

from kernscope.flow.questions import Flows

__all__ = ["Flows"]
