"""Rewrites what a host compiler cannot take.

It works on preprocessed text, so macros and included files need no care of their own, and every line keeps its number.
"""

from dataclasses import dataclass

from kernscope.toolchain.layout import TOOLKIT_FOLDER
from kernscope.toolchain.rewrite.address_registers import give_loop_rounds
from kernscope.toolchain.rewrite.address_spaces import place_on_chip
from kernscope.toolchain.rewrite.aggregates import drop_defaulted_constructors
from kernscope.toolchain.rewrite.assembly import rewrite_assembly
from kernscope.toolchain.rewrite.kernels import CoreKind, KernelEntry, rewrite_kernels
from kernscope.toolchain.rewrite.launches import rewrite_launches
from kernscope.toolchain.rewrite.library import adapt_library_calls, hook_library
from kernscope.toolchain.rewrite.qualifiers import drop_qualifiers
from kernscope.toolchain.rewrite.register_functions import open_register_functions
from kernscope.toolchain.rewrite.short_vectors import merge_short_vectors
from kernscope.toolchain.rewrite.threads import rewrite_threads
from kernscope.toolchain.rewrite.tokens import Source
from kernscope.toolchain.rewrite.unset_locals import watch_unset_locals

__all__ = ["CoreKind", "KernelEntry", "Rewritten", "rewrite", "rewrite_library"]


@dataclass(frozen=True)
class Rewritten:
    text: str
    kernels: list[KernelEntry]


def rewrite(preprocessed: str, kind: CoreKind, auto_sync: bool, *, has_threads: bool = False) -> Rewritten:
    source = Source(preprocessed)
    kernels = rewrite_kernels(source, kind, auto_sync)
    rewrite_launches(source)
    if has_threads:
        rewrite_threads(source)
        merge_short_vectors(source)
    _rewrite_device_code(source)
    watch_unset_locals(source)
    open_register_functions(source)
    adapt_library_calls(source)
    give_loop_rounds(source)
    if TOOLKIT_FOLDER in preprocessed:
        hook_library(source, is_whole=False)
    return Rewritten(source.edited(), kernels)


def rewrite_library(preprocessed: str) -> str:
    """The prelude, when it holds the library of the user's toolkit."""
    source = Source(preprocessed)
    _rewrite_device_code(source)
    adapt_library_calls(source)
    hook_library(source, is_whole=True)
    return source.edited()


def _rewrite_device_code(source: Source) -> None:
    drop_qualifiers(source)
    place_on_chip(source)
    rewrite_assembly(source)
    drop_defaulted_constructors(source)
