"""The 950's threads, which take turns on their core's own thread; abi/thread_inspection.h describes them.

A parked thread has a stack and no registers. gdb is shown that stack as the callers of the core's innermost frame, so
the program itself is never changed.
"""

from __future__ import annotations

import contextlib
import re
import struct
from dataclasses import dataclass
from typing import Any

import gdb
import gdb.unwinder

from . import frames, machine
from .link import SETUP

NOT_STARTED, RUNNING, *PARKED, ENDED = SETUP["thread_states"]
_VIEW = struct.Struct("<II3Q16x")


@dataclass(frozen=True)
class Thread:
    number: int
    index: tuple[int, int, int]
    state: str
    site: int
    pc: int
    stack: int
    frame: int


def of_block(core: machine.Core) -> list[Thread]:
    """Empty unless the core is running threads."""
    block = _block(core)
    return _read(block, 0, int(block["count"]))


def focused() -> Thread | None:
    """None on the host, and outside a function of threads."""
    if shown := _unwinder.shown():
        return shown
    with contextlib.suppress(gdb.GdbError):
        block = _block(machine.focused())
        if block["count"] and (thread := _read(block, int(block["running"]), 1)[0]).state != ENDED:
            return thread
    return None


def named(text: str, threads: list[Thread]) -> Thread:
    """By its number, or as `(x,y,z)`."""
    numbers = [int(gdb.parse_and_eval(word)) for word in re.sub(r"^\((.*)\)$", r"\1", text.strip()).split(",")]
    for thread in threads:
        if numbers in ([thread.number], list(thread.index)) or [*numbers, 0] == list(thread.index):
            return thread
    raise ValueError(f"the block has threads (0, 0, 0) to {threads[-1].index}, numbered 0 to {len(threads) - 1}")


def show_parked(thread: Thread) -> None:
    """Until the program runs again."""
    show_running()
    top = gdb.newest_frame()
    while top.type() == gdb.INLINE_FRAME and (older := top.older()):
        top = older
    _unwinder.splice = _Splice(gdb.selected_thread().global_num, top.pc(), int(top.read_register("sp")), thread)
    gdb.invalidate_cached_frames()
    gdb.execute("macro define threadIdx $_threadIdx()")


def show_running(_event: object = None) -> None:
    if _unwinder.splice:
        _unwinder.splice = None
        gdb.execute("macro undef threadIdx")
        if _event is None:  # gdb drops its frames when the program runs
            gdb.invalidate_cached_frames()


def _hides(frame: gdb.Frame) -> bool:
    """Whether it is the running thread's frame that a parked one's stack hangs from."""
    splice = _unwinder.splice
    return bool(splice and _unwinder.shown() and splice.is_at(frame))


def install() -> None:
    gdb.unwinder.register_unwinder(None, _unwinder, replace=True)  # type: ignore[arg-type]  # the stubs name its argument
    frames.hiding.append(_hides)
    gdb.events.cont.connect(show_running)
    gdb.events.exited.connect(show_running)


def _block(core: machine.Core) -> gdb.Value:
    symbol = gdb.lookup_global_symbol("kernscope_threads")
    assert symbol is not None
    return symbol.value()[int(core.state["id"])]


def _read(block: gdb.Value, first: int, count: int) -> list[Thread]:
    if not count:
        return []
    width, height = int(block["extents"][0]), int(block["extents"][1])
    data = gdb.selected_inferior().read_memory(int(block["threads"]) + first * _VIEW.size, count * _VIEW.size)
    return [
        Thread(at, (at % width, at // width % height, at // width // height), SETUP["thread_states"][state], *rest)
        for at, (state, *rest) in enumerate(_VIEW.iter_unpack(bytes(data)), first)
    ]


@dataclass(frozen=True)
class _Splice:
    owner: int
    """gdb's number for the core's thread, whose innermost frame has this `pc` and `sp`."""
    pc: int
    sp: int
    thread: Thread

    def is_at(self, frame: Any) -> bool:
        return (int(frame.read_register("sp")), int(frame.read_register("pc"))) == (self.sp, self.pc)


@dataclass(frozen=True)
class _FrameId:
    sp: gdb.Value
    pc: gdb.Value


class _Unwinder(gdb.unwinder.Unwinder):
    splice: _Splice | None = None

    def shown(self) -> Thread | None:
        selected = gdb.selected_thread()
        return self.splice.thread if self.splice and selected and selected.global_num == self.splice.owner else None

    def __call__(self, frame: Any) -> Any:
        if not self.splice or not self.splice.is_at(frame):
            return None
        parked = self.splice.thread

        def word(register: str, number: int) -> gdb.Value:
            return gdb.Value(number).cast(frame.read_register(register).type)

        # gdb takes a caller that lies below its callee for a broken stack.
        caller = frame.create_unwind_info(_FrameId(word("sp", parked.stack - 16), word("pc", self.splice.pc)))
        frame_pointer = "x29" if "aarch64" in frame.architecture().name() else "rbp"
        for register, number in (("pc", parked.pc), ("sp", parked.stack), (frame_pointer, parked.frame)):
            caller.add_saved_register(register, word(register, number))
        return caller


_unwinder = _Unwinder("kernscope")


class _Number(gdb.Function):
    """The focused thread's number in its block, with x varying fastest; -1 where there is none."""

    def invoke(self, *_: gdb.Value) -> int:
        return thread.number if (thread := focused()) else -1


class _Index(gdb.Function):
    """The focused thread's `threadIdx`."""

    def invoke(self, *_: gdb.Value) -> gdb.Value:
        thread = focused()
        return gdb.Value(struct.pack("<3I", *(thread.index if thread else (0, 0, 0))), gdb.lookup_type("dim3"))


_Number("_simt")
_Index("_threadIdx")
