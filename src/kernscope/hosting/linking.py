"""Links host code that may lack functions, such as those of classes for other chips, which never run."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kernscope.toolchain import BuildOptions
from kernscope.toolchain.build import program_link_flags
from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.compiler import find_compiler, run_tool

_PAGE = 4096  # host_main.cpp has one for each symbol that is missing, and a use of it names the symbol
_PAGES = 4096
_FIXED_ADDRESSES = (
    "-no-pie"  # or the loader would not move a pointer to such a page, as in a table of virtual functions
)


@dataclass(frozen=True)
class Program:
    path: Path
    unresolved: list[str]
    """Symbols, in the order of their pages."""


def link_host(objects: Sequence[Path], chip: str | None) -> Program:
    compiler = find_compiler()
    # Operators that were never built together may have helpers of one name. The operator's own come first.
    options = BuildOptions(chip=chip, flags=("-Wl,--allow-multiple-definition", "-Wl,--no-demangle"))
    inputs: list[str | Path] = [*objects, *program_link_flags(compiler, objects, options)]

    def make(folder: Path) -> None:
        arguments = [*inputs, "-o", folder / "program"]
        tried = subprocess.run([compiler.path, *arguments], capture_output=True, env=os.environ | {"LC_ALL": "C"})
        symbols = sorted(set(re.findall(r"undefined reference to `(.+)'", os.fsdecode(tried.stderr))))[:_PAGES]
        (folder / "unresolved").write_text("\n".join(symbols))
        if tried.returncode:
            pages = (f"-Wl,--defsym={name}=kernscope_unresolved+{page * _PAGE}" for page, name in enumerate(symbols))
            compiler.run(*arguments, *pages, _FIXED_ADDRESSES)

    linked = cached("programs", digest(compiler, inputs, _PAGE, _FIXED_ADDRESSES), make)
    return Program(linked / "program", (linked / "unresolved").read_text().split())


def defines(object_file: Path, symbol: str) -> bool:
    listed = run_tool([find_compiler().tool("nm"), "--defined-only", "--extern-only", object_file])
    return symbol.encode() in listed.split()


def demangled(symbol: str) -> str:
    return os.fsdecode(run_tool([find_compiler().tool("c++filt"), symbol])).strip().replace("[abi:cxx11]", "")
