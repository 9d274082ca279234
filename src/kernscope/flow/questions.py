"""Answers machine/arithmetic.cpp and frontends/simt/accesses.cpp."""

from pathlib import Path

from kernscope.errors import KernscopeError
from kernscope.flow.following import Subject, Trail, is_same_line
from kernscope.flow.modules import Line, Module, Position, Step, modules_in
from kernscope.report.source import shown_path
from kernscope.toolchain.compiler import find_kernel_compiler


class Flows:
    """For one run. Each program or library is read once."""

    def __init__(self) -> None:
        self._modules: dict[Path, list[Module]] = {}
        self.unreadable = False
        """Whether a question had to go unanswered."""

    def decided_by(self, program: Path, subject: Subject, position: Position, stack: list[Line]) -> str:
        """ "an address at add.asc:26", or nothing. `stack` has the user's lines, from the operation's own on."""
        for module in self._modules_of(program):
            for start in _operations(module, subject, position, stack[0]):
                if use := Trail(module, subject).first_use(start, tuple(stack[1:])):
                    return f"{use.what} at {shown_path(use.line[0])}:{use.line[1]}"
        return ""

    def alignment_of_copy(self, program: Path, side: str, size: int, line: Line) -> int:
        """The least that the line's copies of this size need of their "source" or their "target"."""
        needed = (
            copy.source if side == "source" else copy.target
            for module in self._modules_of(program)
            for copy in module.copies
            if copy.bytes == size and is_same_line(module.line(copy.location), line)
        )
        return min(needed, default=1)

    def _modules_of(self, program: Path) -> list[Module]:
        if program not in self._modules:
            try:
                self._modules[program] = modules_in(program, find_kernel_compiler())
            except KernscopeError:  # it was built with a clang that this machine lacks
                self._modules[program] = []
                self.unreadable = True
        return self._modules[program]


def _operations(module: Module, subject: Subject, position: Position, line: Line) -> list[Step]:
    if subject == "quotient":
        return [step for step in module.divisions if is_same_line(module.line(step.location), line)]
    steps = module.checked.get(position, [])
    if subject == "narrowed":
        return [step for step in steps if step.opcode == "trunc"]
    return [step for step in steps if step.opcode != "trunc" and not any(map(_is_hash_multiplier, step.operands))]


def _is_hash_multiplier(operand: str) -> bool:
    """Constant sizes of that magnitude are even, and the multipliers of hashes and random generators are odd."""
    return operand.lstrip("-").isdigit() and abs(int(operand)) > 0xFFFF and int(operand) % 2 == 1
