"""Commands about cores: their state, the focus, and breakpoints on them."""

from __future__ import annotations

from collections.abc import Iterator

import gdb

from kernscope.formatting.tables import table

from . import machine, stops
from .frames import place_of, user_frames
from .registry import command, group, number

_SCOPES = {"aiv": "$_aiv", "aic": "$_aic", "block": "$_block", "thread": "$_simt"}

group("ascend info", "Show the state of the virtual NPU.")
group("breakpoint", "Breakpoints, under msDebug's names.")
group("register", "What stands for a core's registers.")


@command("ascend info devices")
def devices() -> None:
    """Show the device, and which of its cores the launch uses."""
    numbers = [[core.number for core in machine.cores() if core.kind == kind] for kind in ("aic", "aiv")]
    row = [0, *map(len, numbers), *(hex(sum(1 << each for each in used)) for used in numbers)]
    print(table(["Device", "Aic_Num", "Aiv_Num", "Aic_Mask", "Aiv_Mask"], [row], 0))


@command("ascend info cores")
def cores() -> None:
    """Show each core's block, state and source line."""
    rows = [
        [core.number, core.kind, 0, 0, _task(), "-" if core.status == "not started" else core.block, core.status, place]
        for core, place in _places()
    ]
    print(table(["CoreId", "Type", "Device", "Stream", "Task", "Block", "State", "Line"], rows, _focus_row()))


@command("ascend info tasks")
def tasks() -> None:
    """Show the running launch. Launches are numbered from 0, and run one at a time."""
    name = machine.launch()["kernel"]["name"].string()
    print(table(["Device", "Stream", "Task", "Invocation"], [[0, 0, _task(), name]], 0))


@command("ascend info stream")
def stream() -> None:
    """Show the stream, and the kind of its running kernel."""
    kinds = {core.kind for core in machine.cores()}
    print(table(["Device", "Stream", "Type"], [[0, 0, "mix" if len(kinds) > 1 else kinds.pop()]], 0))


@command("ascend info blocks")
def blocks(details: str = "") -> None:
    """Show the blocks that have started; -d adds their cores and source lines."""
    started = [(core, place) for core, place in _places() if core.status != "not started"]
    columns = 6 if details == "-d" else 4
    rows = [[0, 0, _task(), core.block, core.name, place][:columns] for core, place in started]
    focus = next((row for row, (core, _) in enumerate(started) if core.name == machine.core_name()), None)
    print(table(["Device", "Stream", "Task", "Block", "Core", "Line"][:columns], rows, focus))


@command("ascend info waits")
def waits() -> None:
    """Show what each blocked core, and each stalled pipe, waits for."""
    print("\n".join(f"{core.name}: {wait}" for core in machine.cores() for wait in core.waits()) or "nothing waits")


@command("register read")
@command("ascend info registers")
def registers(*_: str) -> None:
    """Show the focused core's vector mask, atomic mode and events."""
    core = machine.focused()
    held = core.state["registers"]
    low, high = int(held["mask"][0]), int(held["mask"][1])
    mask = f"counter mode, {low} elements" if held["counter_mask"] else f"high {high:#018x}, low {low:#018x}"
    atomic = machine.enum_name(held["atomic"]).lower()
    print(f"mask    {mask}")
    print(f"atomic  {atomic}" + (f", {machine.enum_name(held['atomic_type']).lower()}" if atomic != "none" else ""))
    print("events  " + ("\n        ".join(core.flags_set()) or "none is set"))


@command("ascend aiv")
def aiv(core: str) -> None:
    """Focus a vector core: ascend aiv N. One that has not started first runs up to the current line."""
    _focus(f"aiv{number(core)}")


@command("ascend aic")
def aic(core: str) -> None:
    """Focus a cube core: ascend aic N. One that has not started first runs up to the current line."""
    _focus(f"aic{number(core)}")


@command("ascend device")
def device(index: str) -> None:
    """Choose the device: ascend device 0."""
    if number(index):
        raise ValueError("the virtual NPU is device 0")


@command("ascend break")
def break_at(where: str, *scopes: str) -> None:
    """Stop at a line on one core, block or thread, or at a launch.

    ascend break FILE:LINE [aiv N | aic N | block N] [thread N]
    ascend break launch [KERNEL]
    """
    if where == "launch":
        kernel = " ".join(scopes)
        stops.launch_stops.add(kernel)
        print(f"Will stop at each launch{(f' of {kernel}' if kernel else '')}; `ascend delete` undoes that")
        return
    if len(scopes) % 2 or not set(scopes[::2]) <= _SCOPES.keys():
        raise ValueError("after the line, write `aiv N`, `aic N` or `block N`, and `thread N`")
    tests = [f"{_SCOPES[scope]}() == {number(index)}" for scope, index in zip(scopes[::2], scopes[1::2])]
    gdb.execute(f"break {where} if {' && '.join(tests)}" if tests else f"break {where}")


@command("ascend surface")
def surface(step: str = "finish") -> None:
    """Run the focused core out of kernscope's own code; each step does this first."""
    stops.surface(fully=step not in ("next", "step"))


@command("breakpoint list")
def list_breakpoints() -> None:
    """List the breakpoints."""
    gdb.execute("info breakpoints")


@command("breakpoint delete", whole_line=True)
def delete_breakpoints(numbers: str) -> None:
    """Delete breakpoints by number."""
    gdb.execute(f"delete {numbers}")


@command("var")
def variables() -> None:
    """Show the frame's arguments and local variables."""
    gdb.execute("with print elements 16 -- info args")
    gdb.execute("with print elements 16 -- info locals")


class _Identity(gdb.Function):
    """The focused core's number as $_aiv() or $_aic(), and its block as $_block(); -1 where there is none."""

    def __init__(self, scope: str) -> None:
        super().__init__(f"_{scope}")
        self._scope = scope

    def invoke(self, *_: gdb.Value) -> int:
        name = machine.core_name()
        if self._scope == "block":
            return machine.focused().block if name else -1
        return int(name[3:]) if name.startswith(self._scope) else -1


for _scope in ("aiv", "aic", "block"):
    _Identity(_scope)


def _task() -> int:
    return int(machine.view()["launches"]) - 1


def _focus_row() -> int | None:
    return next((row for row, core in enumerate(machine.cores()) if core.name == machine.core_name()), None)


def _focus(name: str) -> None:
    core = next((core for core in machine.cores() if core.name == name), None)
    if core is None:
        raise ValueError(f"this launch does not use {name}; see `ascend info cores`")
    stops.focus(core)


def _places() -> Iterator[tuple[machine.Core, str]]:
    listed, thread, frame = machine.cores(), gdb.selected_thread(), gdb.selected_frame()
    try:
        for core in listed:
            innermost = None
            if core.status not in ("not started", "finished") and core.thread:
                core.thread.switch()
                innermost = next(user_frames(), None)
            yield core, place_of(innermost) if innermost else "-"
    finally:
        thread.switch()
        frame.select()
