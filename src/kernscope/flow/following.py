"""Follows a number through copies, sums, members and calls, to something that it decides.

A mask, a shift or a remainder ends the trail: those are what a hash does with its bits.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Literal

from kernscope.flow.modules import Function, Line, Module, Step
from kernscope.toolchain.layout import is_api

Subject = Literal["product", "narrowed", "quotient"]

_CARRYING = {"add", "sub", "mul", "shl", "zext", "sext", "phi", "extractvalue", "sdiv", "udiv"}
_CHECKED_ARITHMETIC = re.compile(r"@llvm\.[su](add|sub|mul)\.with\.overflow")
_API_STRUCTURE = re.compile(r"\.(AscendC|pto|kernscope)::")
# Of the API's parameters and fields. The size that a GM tensor is given bounds nothing.
_EXTENT = re.compile(
    r"(?!bufferSize)(.*(count|len|stride|repeat|size|offset|index|gap|num|burst|blk|rep|addr|dim|rows|cols)"
    r"|[mnk]\d*$|[nd]Value)",
    re.IGNORECASE,
)
_DEEPEST_CALL = 8
_DEEPEST_POINTER = 3


@dataclass(frozen=True)
class Use:
    what: str
    """Reads after "decides": "an address"."""
    line: Line


@dataclass(frozen=True)
class _Holder:
    """A value that is the number, or leads to it through `depth` pointers."""

    function: Function
    value: str
    depth: int = 0
    calls: tuple[Step, ...] = ()
    """Those that the trail has entered, so that a shared helper returns it to one caller."""
    callers: tuple[Line, ...] = ()
    """The stack that the number was made under, innermost first, for as long as the trail keeps to it."""


class Trail:
    def __init__(self, module: Module, subject: Subject) -> None:
        self._module = module
        self._subject = subject

    def first_use(self, start: Step, callers: tuple[Line, ...]) -> Use | None:
        waiting = deque([_Holder(start.function, start.result, callers=callers)])
        seen = set(waiting)
        while waiting:
            holder = waiting.popleft()
            for step in holder.function.uses.get(holder.value, ()):
                if what := self._decided(holder, step):
                    return Use(what, self._users_line(holder, step))
                new = [each for each in self._next(holder, step) if each not in seen and each.depth <= _DEEPEST_POINTER]
                seen.update(new)
                waiting += new
        return None

    def _decided(self, holder: _Holder, step: Step) -> str | None:
        callee = self._module.functions.get(step.callee)
        if callee and self._is_api(callee) and not self._is_api(holder.function):
            for argument, parameter in zip(step.operands, callee.parameters, strict=False):
                if argument == holder.value and _EXTENT.match(parameter[1:]):
                    return f"`{parameter[1:]}` of `{self._module.name(callee)}`"
        if holder.depth:
            return None
        if step.opcode == "store" and step.operands[0] == holder.value:
            target = holder.function.made.get(step.operands[1])
            if target and target.member and _API_STRUCTURE.search(target.member[0]):
                name = target.result[1:].rstrip("0123456789")  # the compiler numbers a name that it uses twice
                structure = re.sub(r'.*::|\.\d+|"', "", target.member[0])
                return f"`{name}` of `{structure}`" if _EXTENT.match(name) else None
        if self._subject == "narrowed" or self._is_api(holder.function):
            return None
        if step.opcode in ("getelementptr", "inttoptr"):
            return "an address"
        return "a quotient" if step.opcode in ("sdiv", "udiv") and self._subject == "product" else None

    def _next(self, holder: _Holder, step: Step) -> Iterator[_Holder]:
        result = replace(holder, value=step.result)
        if step.opcode == "store" and step.operands[0] == holder.value:
            yield from self._stored(replace(holder, value=step.operands[1], depth=holder.depth + 1))
        elif step.opcode == "load" and holder.depth:
            yield replace(result, depth=holder.depth - 1)
        elif self._carries(holder, step):
            yield result
        elif step.opcode == "ret":
            yield from self._returned(holder)
        elif (callee := self._module.functions.get(step.callee)) and len(holder.calls) < _DEEPEST_CALL:
            for argument, parameter in zip(step.operands, callee.parameters, strict=False):
                if argument == holder.value:
                    yield replace(holder, function=callee, value=parameter, calls=(*holder.calls, step))

    def _carries(self, holder: _Holder, step: Step) -> bool:
        match step.opcode:
            case "getelementptr":
                return holder.depth > 0 and not step.member
            case "select":
                return holder.value in step.operands[1:]
            case "trunc":
                return self._subject != "product"
        return step.opcode in _CARRYING or bool(_CHECKED_ARITHMETIC.match(step.callee))

    def _stored(self, pointer: _Holder) -> Iterator[_Holder]:
        yield pointer
        origin = pointer.function.made.get(pointer.value)
        if not origin or origin.opcode != "getelementptr":
            return
        if not origin.member:  # an element stands for its array
            yield from self._stored(replace(pointer, value=origin.operands[1]))
        elif self._subject != "quotient" and not _API_STRUCTURE.search(origin.member[0]):
            # A quotient that is only put by in a member is the kind that an optimiser leaves out.
            for address in self._module.members[origin.member]:
                yield _Holder(address.function, address.result, pointer.depth)

    def _returned(self, holder: _Holder) -> Iterator[_Holder]:
        if holder.calls:
            call = holder.calls[-1]
            yield replace(holder, function=call.function, value=call.result, calls=holder.calls[:-1])
            return
        for call in self._module.calls[holder.function]:
            if not holder.callers or is_same_line(self._module.line(call.location), holder.callers[0]):
                yield _Holder(call.function, call.result, holder.depth, callers=holder.callers[1:])

    def _is_api(self, function: Function) -> bool:
        return is_api(self._module.line(function.location)[0])

    def _users_line(self, holder: _Holder, step: Step) -> Line:
        own = [each for each in (*holder.calls, step) if not self._is_api(each.function)]
        return self._module.line((own or [step])[-1].location)


def is_same_line(one: Line, other: Line) -> bool:
    """A report shortens paths, and so does the compiler in its own way."""
    return one[1] == other[1] and PurePath(one[0]).name == PurePath(other[0]).name
