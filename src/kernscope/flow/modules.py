"""The LLVM code that clang has embedded in a program, parsed as far as following a value needs."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from elftools.elf.elffile import ELFFile

from kernscope.toolchain.compiler import Compiler
from kernscope.toolchain.layout import BITCODE

Line = tuple[str, int]
Position = tuple[str, int, int]
"""A file, line and column, as the compiler's check of an operation names them."""

_MODULE_START = re.compile(rb"(?=BC\xc0\xde\x35\x14\x00\x00)")
_NAME = r'(?:"[^"]*"|[-\w.$]+)'
_VALUE = re.compile(rf"%{_NAME}")
_DEFINITION = re.compile(rf"^define [^@]*(@{_NAME})\((.*)\).*?(?:!dbg (!\d+))? \{{\n((?:.*\n)*?)\}}$", re.MULTILINE)
_STEP = re.compile(rf"^  (?:(%{_NAME}) = )?(?:tail )?(\w+) (.*?)(?:, !dbg (!\d+))?(?:, !\w.*)?$", re.MULTILINE)
_CALL = re.compile(rf"(@{_NAME})\((.*)\)")
_MEMBER = re.compile(rf"(%{_NAME}), ptr (\S+), i32 0, i32 (\d+)$")
_COPY = re.compile(r"@llvm\.memcpy\S*\(ptr align (\d+) %\S+, ptr align (\d+) %\S+, i64 (\d+),")
_NESTED = re.compile(r'"[^"]*"|\([^()]*\)|\{[^{}]*\}')
_STRING = re.compile(rf'^(@{_NAME}) = .* c"(.*)\\00"', re.MULTILINE)
_CHECK = re.compile(rf"^(@\d+) = .*?\{{ ptr (@{_NAME}), i32 (\d+), i32 (\d+) \}}", re.MULTILINE)
_NODE = re.compile(r"^(!\d+) = (?:distinct )?!DI\w+\((.*)\)$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class Step:
    """One instruction."""

    function: "Function"
    result: str
    opcode: str
    operands: tuple[str, ...]
    """Each one's value or constant, without its type. A call's are its arguments."""
    location: str
    callee: str = ""
    member: tuple[str, int] | None = None
    """The structure and the index, for the address of a member."""


@dataclass(frozen=True)
class Copy:
    """Of a structure, with the alignment that each side's type promises."""

    location: str
    target: int
    source: int
    bytes: int


@dataclass(eq=False)
class Function:
    parameters: tuple[str, ...]
    location: str
    made: dict[str, Step] = field(default_factory=dict)
    uses: dict[str, list[Step]] = field(default_factory=lambda: defaultdict(list))


class Module:
    """One source file's code."""

    def __init__(self, text: str) -> None:
        self.functions: dict[str, Function] = {}
        self.calls: dict[Function | None, list[Step]] = defaultdict(list)
        self.members: dict[tuple[str, int], list[Step]] = defaultdict(list)
        self.checked: dict[Position, list[Step]] = defaultdict(list)
        """Products and truncations."""
        self.divisions: list[Step] = []
        self.copies: list[Copy] = []
        self._nodes = dict(_NODE.findall(text))
        files = {name: _unescaped(value) for name, value in _STRING.findall(text)}
        self._checks = {
            name: (files.get(file, ""), int(line), int(column)) for name, file, line, column in _CHECK.findall(text)
        }
        definitions = _DEFINITION.findall(text)
        for name, parameters, location, _ in definitions:
            self.functions[name] = Function(_operands(parameters), location)
        for name, _, _, body in definitions:
            self._read_body(self.functions[name], body)

    def line(self, location: str) -> Line:
        number = self._field(location, "line")
        while location and not self._field(location, "file"):
            location = self._field(location, "scope")
        return _unescaped(self._field(self._field(location, "file"), "filename").strip('"')), int(number or 0)

    def name(self, function: Function) -> str:
        return re.sub(r"<.*", "", self._field(function.location, "name").strip('"'))

    def _field(self, node: str, name: str) -> str:
        found = re.search(rf'\b{name}: ("[^"]*"|[!\w]+)', self._nodes.get(node, ""))
        return found[1] if found else ""

    def _read_body(self, function: Function, body: str) -> None:
        awaiting_check = None  # the compiler puts a check right after its operation
        for result, opcode, rest, location in _STEP.findall(body):
            step = _step(function, result, opcode, rest, location)
            if step.callee.startswith("@__ubsan_handle"):
                if awaiting_check and step.operands[0] in self._checks:
                    self.checked[self._checks[step.operands[0]]].append(awaiting_check)
                continue
            if opcode == "trunc" or step.callee.startswith("@llvm.umul."):
                awaiting_check = step
            if step.callee.startswith("@llvm.memcpy") and (copy := _COPY.search(rest)):
                self.copies.append(Copy(location, *map(int, copy.groups())))
            function.made[result] = step
            for operand in set(step.operands):
                function.uses[operand].append(step)
            if step.callee:
                self.calls[self.functions.get(step.callee)].append(step)
            elif step.member:
                self.members[step.member].append(step)
            elif opcode in ("sdiv", "udiv", "srem", "urem"):
                self.divisions.append(step)


def modules_in(program: Path, clang: Compiler) -> list[Module]:
    with program.open("rb") as file:
        section = ELFFile(file).get_section_by_name(BITCODE)
        bitcode: bytes = section.data() if section else b""
    as_text = ("-w", "-S", "-emit-llvm", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes")
    parts = filter(None, _MODULE_START.split(bitcode))
    return [Module(clang.run(*as_text, "-xir", "-", "-o", "-", given=part).decode()) for part in parts]


def _step(function: Function, result: str, opcode: str, rest: str, location: str) -> Step:
    if opcode in ("call", "invoke") and (call := _CALL.search(rest)):
        return Step(function, result, "call", _operands(call[2]), location, callee=call[1])
    if opcode == "getelementptr" and (member := _MEMBER.search(rest)):
        return Step(function, result, opcode, (member[2],), location, member=(member[1], int(member[3])))
    if opcode in ("store", "getelementptr", "select", "sdiv", "udiv"):  # the order of these matters
        return Step(function, result, opcode, _operands(rest), location)
    return Step(function, result, opcode, tuple(_VALUE.findall(rest)), location)


def _operands(text: str) -> tuple[str, ...]:
    """The last word of each part of a list, whose types may hold commas of their own."""
    while (flat := _NESTED.sub("", text)) != text:
        text = flat
    return tuple(part.split()[-1] for part in text.split(",") if part.strip())


def _unescaped(text: str) -> str:
    spelled = re.sub(
        rb"\\(\\|\w\w)", lambda found: bytes([92 if found[1] == b"\\" else int(found[1], 16)]), text.encode()
    )
    return spelled.decode(errors="surrogateescape")
