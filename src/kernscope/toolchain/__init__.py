"""From the user's unmodified source to a program for the virtual NPU: preprocess, rewrite, compile, link, cache."""

from kernscope.toolchain.build import build_program, write_program
from kernscope.toolchain.options import BuildOptions

__all__ = ["BuildOptions", "build_program", "write_program"]
