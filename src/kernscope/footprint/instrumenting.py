"""Prepares a source file so that g++'s optimiser bounds each binding; kernscope/footprint.h is the other half."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from kernscope.chips import find_chip
from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.compile import Unit
from kernscope.toolchain.core_kinds import Cores
from kernscope.toolchain.rewrite import CoreKind, KernelEntry, rewrite
from kernscope.toolchain.rewrite.thread_form import ThreadForm, thread_form
from kernscope.toolchain.rewrite.tokens import Source, is_name, unescaped

SLOT_ENTRY = "kernel_entry"
_BINDING_CALLS = ("TASSIGN", "TPOP", "InitBuffer", "InitBufPool")
_MODE = (
    *("-O2", "-DKERNSCOPE_FOOTPRINT"),
    # Without these, g++ would reason from undefined behaviour, and call an endless loop over an array bounded.
    *("-fwrapv", "-fno-aggressive-loop-optimizations", "-fno-finite-loops", "-fno-strict-aliasing"),
    *("-fno-tree-switch-conversion", "-fno-jump-tables", "-fno-tree-tail-merge", "-fno-ipa-icf", "-fno-exceptions"),
)
_INLINE_EVERYTHING = (
    *(
        "-fwhole-program",
        "-fno-partial-inlining",
        "--param=sccvn-max-alias-queries-per-access=100000",
        "--param=large-function-insns=10000000",
    ),
    *("--param=large-stack-frame=10000000", "--param=max-inline-insns-auto=100000", "--param=inline-unit-growth=10000"),
)
_LAUNCH = re.compile(r"^struct kernscope_tag .*$", re.MULTILINE)
_KEPT = "__attribute__((used, flatten))"


@dataclass(frozen=True)
class Assumptions:
    blocks: int | None
    values: Mapping[str, int]
    """Of tiling fields and scalar parameters, by name."""


@dataclass(frozen=True)
class Instrumented:
    unit: Unit
    kind: CoreKind
    text: str
    kernels: list[KernelEntry]
    takes_slots: bool
    runs: bool
    """Whether any kernel runs on this kind of core."""
    calls: set[tuple[str, int]]
    """The lines that call a binding function, whether or not they can be reached."""
    numbers: set[int]
    """The integers that the source spells out."""
    fingerprint: str
    """Equal for two builds that are the same program."""
    thread_form: ThreadForm

    def compile(self, *flags: str | Path, appendix: str = "") -> None:
        text = (self.text + appendix).encode("latin-1")
        own = [*self.unit.flags(), *_INLINE_EVERYTHING, "-g0"]
        self.unit.compiler.run(*own, *flags, "-xc++-cpp-output", "-", given=text)

    def ranges(self) -> str:
        """g++'s dump of the code with the range of each value."""
        with tempfile.TemporaryDirectory(prefix="kernscope-") as folder:
            dump = Path(folder, "ranges")
            self.compile(f"-fdump-tree-vrp1-alias-asmname={dump}", "-S", "-o", os.devnull)
            return dump.read_text(encoding="latin-1") if dump.exists() else ""


def instrument(plain: Unit, kind: CoreKind, assumed: Assumptions, *, witness: bool = False) -> Instrumented:
    options = plain.options
    header = _header(assumed, witness)
    unit = Unit(
        plain.compiler, plain.source, replace(options, flags=("-include", str(header), *options.flags)), mode=_MODE
    )
    source = Source(unit.preprocessed(kind))
    takes_slots = _keep_entries(source)
    _pick_from_tables(source)
    for index in source.find("block_idx", "block_num"):
        _follow_builtin(source, index)
    for index in source.find("noinline", "__noinline__"):
        source.replace(index, "unused")
    for index in source.find("main"):
        source.replace(index, "kernscope_unused_main" if source[index + 1] == "(" else "main")
    rewritten = rewrite(source.edited(), kind, options.auto_sync, has_threads=find_chip(options.chip).has_threads)
    kernels = iter(rewritten.kernels)
    text = _LAUNCH.sub(lambda _: _assume_parameters(next(kernels), assumed), rewritten.text)
    cores = _cores_of_kernels(plain, rewritten.kernels)
    paired = kind == "Vector" and (takes_slots or any(cube for cube, _ in cores))
    runs = takes_slots or not cores or any(vector if kind == "Vector" else cube for cube, vector in cores)
    text = text.replace("kernscope_sub_blocks", str(1 + paired))
    words = source.words(0, len(source))
    numbers = {_integer(found[1]) for word in words if (found := re.fullmatch(r"(0x[\da-fA-F]+|\d+)[uUlL]*", word))}
    places = [source.place(at) for at in source.find(*_BINDING_CALLS) if source[at + 1] in ("(", "<")]
    calls = {(unescaped(file), line) for file, line in places}
    tells_cores_apart = source.find("g_coreType", "TPOP", "get_subblockid", "GetSubBlockIdx", "GetBlockIdx")
    fingerprint = digest(words, kind if tells_cores_apart else "")
    return Instrumented(
        unit,
        kind,
        text,
        rewritten.kernels,
        takes_slots,
        runs,
        calls,
        numbers,
        fingerprint,
        thread_form(source, rewritten.kernels),
    )


def _cores_of_kernels(plain: Unit, kernels: list[KernelEntry]) -> set[Cores]:
    stated = {(kernel.cube_cores, kernel.vector_cores) for kernel in kernels if kernel.states_its_cores}
    if all(kernel.states_its_cores for kernel in kernels):
        return stated
    return stated | plain.inferred_cores


def _integer(digits: str) -> int:
    return int(digits, 16 if digits.startswith("0x") else 10)


def _header(assumed: Assumptions, witness: bool) -> Path:
    setting = "".join(
        f'  if constexpr (requires {{ to.{name} = 0; }}) to.{name} = {value}, KERNSCOPE_NOTE("{name}");\n'
        for name, value in assumed.values.items()
    )
    text = (
        f"#define KERNSCOPE_BLOCKS {assumed.blocks or 0}\n#define KERNSCOPE_SUB_BLOCKS kernscope_sub_blocks\n"
        + "#define KERNSCOPE_WITNESS\n" * witness
        + f'#include "kernscope/{"witness" if witness else "footprint"}.h"\n'
        + '#define KERNSCOPE_NOTE(name) ({ asm volatile("# kernscope assumes " name); })\n'
        + f"namespace kernscope {{\ntemplate <class T>\nvoid assume(Given, T& to) {{\n{setting}}}\n}}\n"
    )
    return cached("generated", digest(text), lambda folder: (folder / "assumed.h").write_text(text)) / "assumed.h"


def _assume_parameters(kernel: KernelEntry, assumed: Assumptions) -> str:
    def statements() -> Iterator[str]:
        yield 'asm volatile("# kernscope kernel");'
        for name in (parameter.name for parameter in kernel.parameters if "..." not in parameter.declaration):
            free = f"const_cast<std::remove_cvref_t<decltype({name})>&>({name})"
            if name in assumed.values:
                yield f'{free} = {assumed.values[name]}; asm volatile("# kernscope assumes {name}");'
            else:
                yield f"assume(::kernscope::Given{{}}, {free});"

    return " ".join(statements())


def _keep_entries(source: Source) -> bool:
    """Only what the entries reach is analysed. True if one of them takes its arguments in slots."""
    for index in source.find("__global__"):
        source.prepend(index, _KEPT)
    slot_entries = [index for index in source.find(SLOT_ENTRY) if source[index - 1] == "void"]
    for index in slot_entries:
        source.prepend(index, _KEPT)
    return bool(slot_entries)


def _follow_builtin(source: Source, index: int) -> None:
    """Unless the user has a variable of that name."""
    name = source[index]
    declared = any(
        source[at + 1] in ("=", ";", ",", ")", "{", "(")
        and (source[at - 1] in ("&", ">") or (is_name(source[at - 1]) and source[at - 1] != "return"))
        for at in source.find(name)
    )
    if not declared and source[index - 1] not in (".", "->", "::"):
        source.replace(index, f"::get_{name}()")


def _pick_from_tables(source: Source) -> None:
    tables = {
        source[opener - 1]
        for opener in source.find("[")
        if source[source.partner(opener) + 1] in ("=", "{")
        and {"const", "constexpr"} & set(source.words(max(opener - 6, 0), opener - 1))
    }
    for index in source.find(*tables):
        before, closer = source[index - 1], source.partner(index + 1)
        read = (not is_name(before) or before == "return") and before not in ("&", ".", "->", "::")
        if source[index + 1] == "[" and read and source[closer + 1] not in ("=", "{"):
            source.prepend(index, "::kernscope::footprint::pick(")
            source.replace(index + 1, ",")
            source.replace(closer, ")")
