"""Rewrites what g++ cannot take. It works on preprocessed text, so macros and included files need no care of their
own, and every line keeps its number."""

from dataclasses import dataclass

from kernscope.toolchain.rewrite.address_spaces import place_on_chip
from kernscope.toolchain.rewrite.kernels import CoreKind, KernelEntry, rewrite_kernels
from kernscope.toolchain.rewrite.launches import rewrite_launches
from kernscope.toolchain.rewrite.qualifiers import drop_qualifiers
from kernscope.toolchain.rewrite.tokens import Source

__all__ = ["CoreKind", "KernelEntry", "Rewritten", "rewrite"]


@dataclass(frozen=True)
class Rewritten:
    text: str
    kernels: list[KernelEntry]


def rewrite(preprocessed: str, kind: CoreKind, auto_sync: bool) -> Rewritten:
    source = Source(preprocessed)
    kernels = rewrite_kernels(source, kind, auto_sync)
    rewrite_launches(source)
    drop_qualifiers(source)
    place_on_chip(source)
    return Rewritten(source.edited(), kernels)
