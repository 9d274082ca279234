"""Finds the places in a program where a bug can be planted, and builds it with a switch for each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kernscope.toolchain import BuildOptions
from kernscope.toolchain.build import link_program
from kernscope.toolchain.compile import Unit
from kernscope.toolchain.compiler import find_kernel_compiler
from kernscope.toolchain.layout import is_ours
from kernscope.toolchain.rewrite import Rewritten
from kernscope.toolchain.rewrite.declarators import scope_opener
from kernscope.toolchain.rewrite.tokens import Source, is_name

SWITCHES = Path(__file__).with_name("switches.h")
FLAG_PAIRS = {"SetFlag": "WaitFlag", "set_flag": "wait_flag", "CrossCoreSetFlag": "CrossCoreWaitFlag"}
LOCK_PAIRS = {"Lock": "Unlock", "asc_lock": "asc_unlock"}
FUNCTION_BARRIERS = ("LocalMemBar", "asc_mem_bar", "asc_syncthreads", "ThreadBarrier", "asc_threadfence")
BARRIERS = ("PipeBarrier", "pipe_barrier", "SyncAll", *FUNCTION_BARRIERS)
REGISTER_LOADS = ("LoadAlign", "asc_loadalign")
REGISTER_STORES = ("StoreAlign", "asc_storealign")
UNALIGNED_ENDS = ("LoadUnAlignPre", "StoreUnAlignPost")
COPIES = ("DataCopy", "DataCopyPad")
INITIALISERS = (
    "Duplicate",
    "InitConstValue",
    "TEXPANDS",
    "TLOAD",
    "LoadData",
    *COPIES,
    *REGISTER_LOADS,
    *REGISTER_STORES,
)
MODE_RESETS = ("SetAtomicNone", "DisableDmaAtomic", "SetMaskNorm", "ResetMask", "SetVectorMask")


@dataclass(frozen=True)
class Mutant:
    operator: str
    file: str
    lines: range
    code: str
    subject: str
    """The tensor, queue or event that it concerns."""


@dataclass(frozen=True)
class Call:
    source: Source
    name: int
    opener: int

    @property
    def start(self) -> int:
        start = self.name
        while self.source[start - 1] in ("::", ".", "->", "template"):
            start -= 1 if self.source[start - 1] == "template" else 2
            while self.source[start] in ("]", ")"):
                start = self.source.partner(start) - 1
        return start

    @property
    def closer(self) -> int:
        return self.source.partner(self.opener)

    @property
    def is_statement(self) -> bool:
        return self.source[self.start - 1] in (";", "{", "}", ")", "else") and self.source[self.closer + 1] == ";"

    @property
    def arguments(self) -> list[range]:
        return self.source.split(self.opener, self.closer)

    @property
    def event(self) -> str:
        """As `MTE2_V`; a cross-core flag is known by its id."""
        source = self.source
        if source[self.name].startswith("CrossCore"):
            return source.spelling(self.opener + 1, self.closer)
        pipes = [word.removeprefix("PIPE_") for word in source.words(self.name, self.closer) if word[:5] == "PIPE_"]
        return "_".join(pipes) or source[self.opener - 2]

    def variable(self, tokens: range) -> str:
        names = [index for index in tokens if is_name(self.source[index]) and self.source[index] != "this"]
        return next((self.source[index] for index in names if self.source[index + 1] != "::"), "")


class Planter:
    def __init__(self) -> None:
        self.mutants: dict[Mutant, int] = {}
        """With their numbers; both builds of a mixed kernel share them."""

    def build(self, sources: list[Path], options: BuildOptions) -> Path:
        compiler = find_kernel_compiler()
        switched = replace(options, flags=("-include", str(SWITCHES.absolute()), *options.flags))
        objects = [Unit(compiler, source, switched, self._planted).object_file() for source in sources]
        return link_program(objects, options)

    def _planted(self, unit: Rewritten) -> str:
        source = Source(unit.text)
        for call in _calls(source, "InitBuffer", "Alloc"):
            if call.arguments:
                queue = call.variable(call.arguments[0]) if len(call.arguments) > 1 else ""
                self._wrap(call, call.arguments[-1], "smaller", "shrink a buffer", queue)
        for call in (call for call in _calls(source, *COPIES) if call.is_statement and len(call.arguments) >= 3):
            target, origin, length, *_ = call.arguments
            self._lose_bits(call, origin, length)
            self._wrap(call, length, "longer", "lengthen a copy", call.variable(target))
            self._wrap(call, target, "shifted", "shift a copy's target", call.variable(target))
            self._wrap(call, origin, "shifted", "shift a copy's source", call.variable(origin))
        for call in _calls(source, *INITIALISERS):
            if call.arguments:
                self._drop([call], "skip an initialisation", call.variable(call.arguments[0]))
        for call in _calls(source, "FreeTensor"):
            self._drop([call], "drop a FreeTensor", call.variable(range(call.start, call.name)))
        for call in _calls(source, *BARRIERS):
            self._drop([call], "drop a barrier", call.event if "arrier" in source[call.name] else "")
        for call in _calls(source, *MODE_RESETS):
            self._drop([call], "leave a mode or a mask as it was", "")
        for call in _calls(source, "DataCacheCleanAndInvalid"):
            self._drop([call], "drop a cache flush", "")
        for statement in _assignments_in_init(source):
            self._skip_assignment(source, statement)
        for calls in _flag_pairs(source):
            self._drop(calls, "drop a flag pair", calls[0].event)
        self._plant_for_the_950(source)
        return source.edited()

    def _plant_for_the_950(self, source: Source) -> None:
        for lock, unlock in _lock_pairs(source):
            self._drop([lock, unlock], "drop a lock pair", lock.event)
            self._drop([unlock], "drop an unlock", "")
        for call in _calls(source, *UNALIGNED_ENDS):
            self._drop([call], "skip an initialisation", "")
        for names, count, pointer in ((REGISTER_LOADS, 2, 1), (REGISTER_STORES, 3, 0)):
            for call in (call for call in _calls(source, *names) if len(call.arguments) == count):
                self._wrap(call, call.arguments[pointer], "shifted", "shift a register's address", "")
        for call in _calls(source, "UpdateMask"):
            self._wrap(call, call.arguments[0], "no_tail", "forget a tail", "")
        for call in _calls(source, "asc_atomic_add"):
            number = self._number(call, "add without an atomic", "")
            source.replace(call.name, "::mutation::add")
            source.append(call.opener, f"{number}, [](auto... all) {{ return asc_atomic_add(all...); }},")
        for index in _bounds_of_threads(source):
            file, line = source.place(index)
            mutant = Mutant("loosen a bound", file, range(line, line + 1), source.spelling(index - 1, index + 2), "")
            source.append(index, f"::mutation::on({self.mutants.setdefault(mutant, len(self.mutants))}) +")

    def _number(self, call: Call, operator: str, subject: str) -> int:
        (file, first), (_, last) = call.source.place(call.start), call.source.place(call.closer)
        code = call.source.spelling(call.start, call.closer + 1)
        return self.mutants.setdefault(Mutant(operator, file, range(first, last + 1), code, subject), len(self.mutants))

    def _wrap(self, call: Call, argument: range, function: str, operator: str, subject: str) -> None:
        if call.source[argument.start] != "{":  # a braced list has no type to deduce
            call.source.prepend(argument.start, f"::mutation::{function}({self._number(call, operator, subject)},")
            call.source.append(argument.stop - 1, ")")

    def _lose_bits(self, call: Call, origin: range, length: range) -> None:
        """The arithmetic is written into the kernel's own line, where the checks look."""
        source = call.source
        if source[origin.stop - 1] == "]":
            for operator, factor in (("overflow an offset", "65536"), ("wrap an offset", "65536u")):
                number = self._number(call, operator, "")
                source.append(source.partner(origin.stop - 1), f"::mutation::on({number}) * {factor} * {factor} +")
        if len(length) == 1 and len(call.arguments) == 3 and source[call.name] == "DataCopy":
            number = self._number(call, "narrow a count", "")
            source.replace(length.start, f"::mutation::past_32_bits({number}, {source.current(length.start)})")

    def _skip_assignment(self, source: Source, statement: range) -> None:
        file, line = source.place(statement.start)
        code = source.spelling(statement.start, statement.stop)
        mutant = Mutant(
            "leave a member unset", file, range(line, line + 1), code, code.partition("=")[0].split(">")[-1].strip()
        )
        source.prepend(statement.start, f"if (!::mutation::on({self.mutants.setdefault(mutant, len(self.mutants))}))")

    def _drop(self, calls: list[Call], operator: str, subject: str) -> None:
        if all(call.is_statement for call in calls):
            number = self._number(calls[0], operator, subject)
            for call in calls:
                call.source.prepend(call.start, f"::mutation::on({number}) ? void() : void(")
                call.source.append(call.closer, ")")


def _calls(source: Source, *names: str) -> Iterator[Call]:
    for name in source.find(*names):
        opener = source.angle_partner(name + 1) + 1 if source[name + 1] == "<" else name + 1
        declared = is_name(source[name - 1]) and source[name - 1] not in ("template", "else", "return")
        if source[opener] == "(" and not declared and not is_ours(source.place(name)[0]):
            yield Call(source, name, opener)


def _assignments_in_init(source: Source) -> Iterator[range]:
    """Statements such as `this->length = ...;`, directly in a function called Init."""
    for name in source.find("Init"):
        body = source.partner(name + 1) + 1
        if source[name - 1] != "void" or source[body] != "{":
            continue
        for index in (index + 1 for index in [body, *source.level(body + 1)] if index == body or source[index] == ";"):
            target = index + 2 if source[index] == "this" else index
            if is_name(source[target]) and source[target + 1] == "=":
                yield range(index, source.scan(index, ";") or index)


def _lock_pairs(source: Source) -> Iterator[tuple[Call, Call]]:
    for locker, unlocker in LOCK_PAIRS.items():
        unlocks = list(_calls(source, unlocker))
        for lock in _calls(source, locker):
            if later := [call for call in unlocks if call.name > lock.name and call.event == lock.event]:
                yield lock, later[0]


def _bounds_of_threads(source: Source) -> list[int]:
    """The `<` or `>=` of each `if (index < count)` and `for (...; index < count; ...)` that follows a `threadIdx`."""
    found = set()
    for use in (use for use in source.find("threadIdx") if not is_ours(source.place(use)[0])):
        start = source.scan(use, ";", "{", "}", step=-1) or use
        for index in range(min(start, use - 3), source.partner(scope_opener(source, use) or use)):
            name = index - 3 if source[index - 2] == "." else index - 1
            follows = source.words(name - 2, name) == ["if", "("] or source[name - 1] == ";"
            last = index + (source.words(index, index + 2) == [">", "="])  # `>=` is two tokens
            if source[last] in ("<", "=") and source[index] != "=" and follows and source[last + 2] in (")", ";"):
                found.add(last)
    return sorted(found)


def _flag_pairs(source: Source) -> Iterator[list[Call]]:
    """A set with the wait right after it; or else all the other sets and waits of an event, as a loop needs them."""
    for setter, waiter in FLAG_PAIRS.items():
        waits = {call.start: call for call in _calls(source, waiter)}
        scattered: dict[str, list[Call]] = defaultdict(list)
        for call in _calls(source, setter):
            if (following := waits.get(call.closer + 2)) and following.event == call.event:
                yield [call, waits.pop(following.start)]
            else:
                scattered[call.event].append(call)
        for event, sets in scattered.items():
            if partners := [call for call in waits.values() if call.event == event]:
                yield [*partners, *sets]
