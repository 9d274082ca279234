"""The half of a call that runs in Python. device/host/aclnn/preparing.cpp reads its replies."""

import itertools
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import partial

import numpy as np

from kernscope.errors import InputError, KernscopeError, UsageError
from kernscope.hosting.host import ShapeRefused
from kernscope.hosting.process import HostCrash
from kernscope.launching.binding import check_count
from kernscope.operators.aclnn.arguments import NullArgument, attributes_of, dtype_numbered, tensors_of
from kernscope.operators.aclnn.origin import Origin
from kernscope.operators.operator import Operator
from kernscope.operators.planning import SYSTEM_WORKSPACE, Plan, Tensors
from kernscope.operators.reporting import show_tiling
from kernscope.report import Finding
from kernscope.simulation.channel import Record
from kernscope.simulation.options import RunOptions
from kernscope.simulation.services import Explanation
from kernscope.simulation.symbols import Address, addresses_in

_FRAMES_COMPARED = 12


class _Outcome(IntEnum):
    PLANNED, NULL, INVALID, TILING_FAILED, NO_KERNEL, CRASHED, IMPOSSIBLE = range(7)


class _Strides(IntEnum):
    REFUSED, PACKED, IGNORED = range(3)


class _NoKernel(KernscopeError):
    """The kernel has no instance for the key that its tiling chose."""


_OUTCOMES = {
    NullArgument: _Outcome.NULL,
    UsageError: _Outcome.INVALID,
    ShapeRefused: _Outcome.TILING_FAILED,
    _NoKernel: _Outcome.NO_KERNEL,
    HostCrash: _Outcome.CRASHED,
}


@dataclass(frozen=True)
class _Call:
    operator: Operator
    plan: Plan
    library: str = ""


class Planner:
    def __init__(self, options: RunOptions) -> None:
        self._chip = options.chip
        self._operators: dict[str, Operator] = {}
        self._calls: dict[int, _Call] = {}
        self._numbers = itertools.count()
        self._now: Explanation | None = None
        self._launched: dict[tuple[Address, ...] | str, _Call | None] = {}
        """Each stack and each library that has launched, with its call, or None if it has made several that differ."""

    def answer(self, request: Record) -> str:
        self._now = None
        match request["request"]:
            case "plan":
                return " ".join(
                    f"x{word.hex()}" if isinstance(word, bytes) else f"{word:d}" for word in self._reply(request)
                )
            case "launch":
                self._note_launch(self._calls[request["plan"]], request["frames"])
            case "forget":
                del self._calls[request["plan"]]
        return ""

    def explanation(self, finding: Record) -> Explanation | None:
        """Undefined bytes are found when the host reads them, and that finding names the launch or its kernel."""
        if self._now or finding["kind"] != "uninitialized-read":
            return self._now
        for stack in (tuple(addresses_in(spot["frames"])) for spot in finding["spots"]):
            for start in range(len(stack)):
                if call := self._launched.get(stack[start : start + _FRAMES_COMPARED]):
                    return partial(_show_call, call)
            if call := next((self._launched[module] for module, _ in stack if module in self._launched), None):
                return partial(_show_call, call)
        return None

    def _note_launch(self, call: _Call, frames: list[Record]) -> None:
        self._now = partial(_show_call, call)
        for key in (tuple(addresses_in(frames))[:_FRAMES_COMPARED], call.library):
            self._launched[key] = call if self._launched.get(key, call) == call else None

    def _reply(self, request: Record) -> list[int | bytes]:
        outcomes = {}
        try:
            operator = self._operator(request["origin"])
            outcomes = _OUTCOMES
            tensors = tensors_of(operator.definition, request["arguments"])
            call = _Call(operator, operator.plan(tensors, attributes_of(operator.definition, request["arguments"])))
            outcomes = {_NoKernel: _Outcome.NO_KERNEL}
            call = replace(call, library=_library(call))
            words = [*_launch(call), *_parameters(call, tensors)]
        except (KernscopeError, OSError) as raised:
            error = InputError.from_os_error(raised) if isinstance(raised, OSError) else raised
            outcome = next((each for kind, each in outcomes.items() if isinstance(error, kind)), _Outcome.IMPOSSIBLE)
            self._now = partial(_show_error, error.finding, outcome)
            return [outcome, os.fsencode(error.finding.message)]
        number = next(self._numbers)
        self._calls[number] = call
        return [_Outcome.PLANNED, number, *words]

    def _operator(self, text: str) -> Operator:
        if text not in self._operators:
            origin = Origin.from_text(text)
            self._operators[text] = replace(
                origin, build=replace(origin.build, chip=self._chip or origin.build.chip)
            ).load()
        return self._operators[text]


def _library(call: _Call) -> str:
    definition, tiled = call.operator.definition, call.plan.tiled
    if not tiled:
        return ""
    kernel = call.operator.kernel_for(call.plan.combination)
    shapes = ["shapes"] if any(each.reports_shape for each in definition.outputs) else []
    check_count(kernel.name, kernel.parameters, [*definition.tensors, *shapes, "workspace", "tiling"])
    try:
        kernel.check_instance(tiled.key)
    except UsageError as error:
        raise _NoKernel(error.finding.message, help=error.finding.help) from None
    return str(kernel.library(tiled.key))


def _launch(call: _Call) -> list[int | bytes]:
    if not (tiled := call.plan.tiled):
        return [b"", 0, 0, 0, 0, 0, False, b""]
    takes_any_key = call.operator.kernel_for(call.plan.combination).has_default_branch
    numbers = tiled.key, tiled.blocks, tiled.dynamic_ub, tiled.workspace, call.plan.kernel_workspace, takes_any_key
    return [os.fsencode(call.library), *numbers, tiled.data + bytes(-len(tiled.data) % 8)]


def _parameters(call: _Call, tensors: Tensors) -> Iterator[int | bytes]:
    definition = call.operator.definition
    packed = {each.name for each in definition.inputs if each.contiguous}
    yield len(definition.tensors)
    for tensor, element, given in zip(definition.tensors, call.plan.combination, tensors, strict=True):
        yield from (tensor.name.encode(), tensor.is_output, tensor.dynamic, tensor.reports_shape)
        yield _Strides.PACKED if tensor.name in packed else _Strides.IGNORED if tensor.any_strides else _Strides.REFUSED
        yield b"" if tensor.initial is None else np.array(tensor.initial).astype(dtype_numbered(element.type)).tobytes()
        yield given[0].values if given else b""


def _show_call(call: _Call, finding: Finding) -> None:
    assert call.plan.tiled
    with suppress(KernscopeError):  # the finding matters more, if the source has changed since
        show_tiling(finding, call.operator.tiling_of(call.plan))
    asked, left = call.plan.tiled.workspace, call.plan.kernel_workspace
    if (finding.kind, finding.facts.get("space"), finding.facts.get("size")) == ("out-of-bounds", "GM", left):
        system = f"the first {SYSTEM_WORKSPACE >> 20} MiB are the system's"
        finding.notes.append(
            f"the tiling asks for {asked} bytes of workspace; {system}, which leaves the kernel {left}"
        )


def _show_error(error: Finding, outcome: _Outcome, finding: Finding) -> None:
    if outcome >= _Outcome.CRASHED:
        finding.kind = error.kind
        finding.locations = [*error.locations, *(replace(each, label="called here") for each in finding.locations)]
    else:
        finding.locations += error.locations
    finding.notes += error.notes
    finding.help = error.help
