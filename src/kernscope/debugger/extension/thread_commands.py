"""Commands about the 950's threads."""

from __future__ import annotations

import itertools

import gdb

from kernscope.formatting.tables import table

from . import machine, stops, threads
from .frames import place_of, user_frames
from .registry import command


@command("ascend info threads")
def list_threads() -> None:
    """Show the threads of the focused core's block. Neighbours that are in one state on one line share a row."""
    block, focus = _block(), threads.focused()
    running = _running_place()

    def standing(thread: threads.Thread) -> tuple[bool, str, int]:
        return thread == focus, thread.state, thread.site if thread.state in threads.PARKED else 0

    rows: list[list[object]] = []
    marked = None
    for (has_focus, state, site), group in itertools.groupby(block, standing):
        alike = list(group)
        marked = len(rows) if has_focus else marked
        place = machine.place_at(site) if site else running if state == threads.RUNNING else "-"
        rows.append(
            [
                " to ".join(str(index) for index in dict.fromkeys([alike[0].index, alike[-1].index])),
                len(alike),
                state,
                place,
            ]
        )
    print(table(["Threads", "Count", "State", "Line"], rows, marked))


@command("ascend thread", whole_line=True)
def focus_thread(which: str) -> None:
    """Focus a thread of the focused core: ascend thread N, or ascend thread (X,Y,Z).

    One that has not started first runs up to the current line. One that waits is shown where it waits.
    """
    if not which.strip():
        raise ValueError("write `ascend thread N` or `ascend thread (X,Y,Z)`")
    stops.focus_thread(threads.named(which, _block()))


def _block() -> list[threads.Thread]:
    core = machine.focused()
    if block := threads.of_block(core):
        return block
    raise ValueError(f"{core.name} is not running threads; set a breakpoint in a function that they run")


def _running_place() -> str:
    selected, focus = gdb.selected_frame().level(), threads.focused()
    threads.show_running()
    frame = next(user_frames(), None)
    place = place_of(frame) if frame else "-"
    if focus and focus.state in threads.PARKED:
        threads.show_parked(focus)
    gdb.execute(f"select-frame level {selected}")
    return place
