"""What each compiler is told about the user's source."""

from collections.abc import Sequence

from kernscope.chips import Chip
from kernscope.toolchain.compiler import Compiler

_LANGUAGE = ("-std=gnu++20", "-fPIC", "-pthread", "-w", "-U_FORTIFY_SOURCE", "-pipe", "-fno-semantic-interposition")
_GCC_LANGUAGE = (
    *("-fpermissive", "-Wno-narrowing", "-fno-gnu-unique", "-fno-working-directory"),
    *("-ftrack-macro-expansion=0", "-fdiagnostics-plain-output", "-fmax-errors=8"),
)
_CLANG_LANGUAGE = (
    "-Wno-everything",  # also the warnings that are errors by default, such as narrowing
    "-fno-strict-return",
    "-fbracket-depth=1024",
    *("-fno-caret-diagnostics", "-fno-color-diagnostics", "-ferror-limit=8", "-ftemplate-backtrace-limit=0"),
)
# -O1 would drop polled reads. The sanitizers are there for their callbacks, which our runtime serves.
_CHECKED = (
    *("-O0", "-fsanitize=thread,signed-integer-overflow"),
    "-fstack-clash-protection",  # a huge local must hit the guard page, and not another core's stack
    *("-ffunction-sections", "-fdata-sections"),  # for the call graph
)
_GCC_CHECKED = ("--param=tsan-instrument-func-entry-exit=0", "--param=tsan-distinguish-volatile=1")
_CLANG_CHECKED = (
    "-fno-sanitize-thread-func-entry-exit",
    *("-mllvm", "-tsan-instrument-read-before-write"),  # or `g[0] += 1` would only be a write
    *("-mllvm", "-tsan-distinguish-volatile"),  # a thread's volatile read passes its cache
    "-fno-addrsig",  # `ld -r` would leave that table stale
    "-fsanitize=unsigned-integer-overflow,implicit-integer-truncation",
    *("-Xclang", "-fembed-bitcode=bitcode", "-fno-discard-value-names"),  # for kernscope.flow
)
_MARKED_LOCALS = "-ftrivial-auto-var-init=pattern"  # for machine/unset_scalars.h; g++ has it from 12 on


def language_flags(compiler: Compiler) -> list[str]:
    return [*_LANGUAGE, *(_CLANG_LANGUAGE if compiler.is_clang else _GCC_LANGUAGE)]


def checking_flags(compiler: Compiler) -> list[str]:
    marking = [_MARKED_LOCALS] if compiler.is_clang or not compiler.version.startswith("11.") else []
    return [*_CHECKED, *marking, *(_CLANG_CHECKED if compiler.is_clang else _GCC_CHECKED)]


def size_macros(chip: Chip) -> list[str]:
    return [f"-DKERNSCOPE_{space}_BYTES={buffer.capacity}" for space, buffer in chip.buffers.items()]


def debug_flags(compiler: Compiler, *, full: bool) -> list[str]:
    """Line tables are always there."""
    if not compiler.is_clang:
        return ["-g" if full else "-g1"]
    # binutils and gdb misread parts of clang's DWARF 5. The last -g decides how much is written.
    return ["-gdwarf-4", *(["-g", "-fstandalone-debug"] if full else ["-g1"])]


def without_includes(flags: Sequence[str]) -> list[str]:
    """clang would read such a file again in front of the preprocessed text."""
    before = ["", *flags]
    return [flag for flag, previous in zip(flags, before, strict=False) if "-include" not in (flag, previous)]
