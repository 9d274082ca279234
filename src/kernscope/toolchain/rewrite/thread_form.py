"""Whether the kernels of a source for the 950 are all threads.

The vendor's compiler is told so by a flag, under which it refuses Ascend C. A launch says so too, by its four places,
but not every source has one.
"""

from collections.abc import Sequence
from typing import Literal

from kernscope.toolchain.rewrite.kernels import KernelEntry
from kernscope.toolchain.rewrite.tokens import Source

ThreadForm = Literal["all", "none", "either"]

_NOT_IN_THREADS = ("AscendC", "pto", "asc_vf_call", "VF_CALL", "async_invoke")
_ONLY_IN_THREADS = ("threadIdx", "laneid", "asc_syncthreads", "this_thread_block")


def thread_form(source: Source, kernels: Sequence[KernelEntry]) -> ThreadForm:
    if source.find(*_NOT_IN_THREADS):
        return "none"
    if source.find(*_ONLY_IN_THREADS):
        return "all"
    return "none" if all(kernel.states_its_cores for kernel in kernels) else "either"
