"""Host sources to a program. g++ compiles them, as in the vendor's build, and nothing in them is instrumented."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from kernscope.chips import find_chip
from kernscope.errors import CompileError, KernscopeError, UnsupportedError
from kernscope.hosting.headers import framework_headers
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.build import link_program
from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.compiler import find_compiler
from kernscope.toolchain.flags import language_flags, size_macros
from kernscope.toolchain.forwarding_headers import forwarding_headers
from kernscope.toolchain.included import included_files
from kernscope.toolchain.layout import DEVICE, INCLUDE
from kernscope.toolchain.precompiled import gcc_prelude

_PRELUDE = INCLUDE / "framework" / "prelude.h"
_MAIN = Path(__file__).with_name("host_main.cpp")
# Tiling files name classes for other chips, and shape inference, which never run.
_LINK_FLAGS = ("-Wl,--unresolved-symbols=ignore-all", "-Wl,--allow-multiple-definition", "-Wl,-z,lazy")


@dataclass
class HostBuild:
    """The objects of one program."""

    options: BuildOptions
    objects: dict[Path, Path] = field(default_factory=dict)
    failures: dict[Path, KernscopeError] = field(default_factory=dict)
    included: set[Path] = field(default_factory=set)

    def add(self, sources: Sequence[Path]) -> None:
        """A file that does not compile is only noted, since it may be one that the operator does not need."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            outcomes = list(pool.map(self._attempt, sources))
        for source, outcome in zip(sources, outcomes, strict=True):
            if isinstance(outcome, Path):
                self.objects[source] = outcome
            else:
                self.failures[source] = outcome

    def program(self) -> Path:
        objects = [*self.objects.values(), self._compiled(_MAIN, BuildOptions(chip=self.options.chip))]
        return link_program(objects, BuildOptions(chip=self.options.chip, flags=_LINK_FLAGS))

    def _attempt(self, source: Path) -> Path | KernscopeError:
        try:
            return self._compiled(source, self.options)
        except (CompileError, UnsupportedError) as error:
            return error

    def _compiled(self, source: Path, options: BuildOptions) -> Path:
        compiler = find_compiler()
        last = (framework_headers(), DEVICE, forwarding_headers())
        flags = [*language_flags(compiler), "-O0", "-g1", "-D__KERNSCOPE__", "-DKERNSCOPE_OP_HOST", f"-I{INCLUDE}"]
        flags += size_macros(find_chip(options.chip))
        flags += [word for folder in last for word in ("-idirafter", str(folder))]
        text = compiler.run(
            *flags,
            *("-E", "-fpch-preprocess", "-include", gcc_prelude(compiler, flags, _PRELUDE)),
            *(f"-D{define}" for define in options.defines),
            *(f"-I{folder}" for folder in options.include_dirs),
            *("-xc++", source),
        )
        self.included |= included_files(text)

        def make(folder: Path) -> None:
            compiler.run(*flags, "-xc++-cpp-output", "-c", "-", "-o", folder / "unit.o", given=text)

        return cached("objects", digest(compiler, flags, text), make) / "unit.o"
