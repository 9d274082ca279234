"""A child process whose output is both passed on and saved, and which gets the signals sent to us."""

import os
import select
import selectors
import signal
import subprocess
import sys
import termios
import threading
import time
import tty
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import IO

_FORWARDED = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2)
_FROM_KEYBOARD = (signal.SIGINT, signal.SIGQUIT)
_POLL_SECONDS = 0.1
_LINGER_SECONDS = 2.0
"""How long a process that the command left behind may keep its output open."""


@dataclass
class _Channel:
    onward: int | None
    log: IO[bytes] | None


class Relay:
    def __init__(self, stdout_log: Path, stderr_log: Path) -> None:
        self._logs = {1: stdout_log, 2: stderr_log}
        self.problems: list[str] = []

    def run(self, command: Sequence[str], environment: Mapping[str, str]) -> int:
        """Return the command's status, negative for a signal."""
        sys.stdout.flush()
        sys.stderr.flush()
        with ExitStack() as stack:
            selector = stack.enter_context(selectors.DefaultSelector())
            children: list[subprocess.Popen[bytes]] = []
            early = stack.enter_context(_forwarding_signals(children))
            with ExitStack() as child_ends:
                ends = []
                for onward, path in self._logs.items():
                    ours, theirs = _pipe_like(onward)
                    stack.callback(os.close, ours)
                    child_ends.callback(os.close, theirs)
                    log = stack.enter_context(path.open("xb", buffering=0))
                    selector.register(ours, selectors.EVENT_READ, _Channel(onward, log))
                    ends.append(theirs)
                child = subprocess.Popen(command, env=environment, stdout=ends[0], stderr=ends[1], close_fds=False)
            children.append(child)
            for number in early:
                child.send_signal(number)
            self._pump(selector, child)
            return child.wait()

    def _pump(self, selector: selectors.BaseSelector, child: "subprocess.Popen[bytes]") -> None:
        waited = 0.0
        while selector.get_map() and waited < _LINGER_SECONDS:
            ended, started = child.poll() is not None, time.monotonic()
            ready = selector.select(_POLL_SECONDS)
            waited += ended * max(time.monotonic() - started, _POLL_SECONDS / 100)
            for key, _ in ready:
                try:
                    data = os.read(key.fd, 1 << 16)
                except OSError:  # a terminal reports its end as an error
                    data = b""
                if data:
                    self._deliver(data, key.data, child)
                else:
                    selector.unregister(key.fd)

    def _deliver(self, data: bytes, channel: _Channel, child: "subprocess.Popen[bytes]") -> None:
        if channel.log:
            try:
                _write_all(channel.log.fileno(), data)
            except OSError as error:
                self.problems.append(f"{channel.log.name}: {error.strerror}")
                channel.log = None
        if channel.onward is not None:
            try:
                _write_all(channel.onward, data)
            except OSError as error:
                channel.onward = None
                if isinstance(error, BrokenPipeError):
                    child.send_signal(signal.SIGPIPE)


def _write_all(descriptor: int, data: bytes) -> None:
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            select.select([], [descriptor], [])


def _pipe_like(descriptor: int) -> tuple[int, int]:
    """A terminal if `descriptor` is one, so that the command buffers and colours as it would without us."""
    if not os.isatty(descriptor):
        return os.pipe()
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    termios.tcsetwinsize(theirs, termios.tcgetwinsize(descriptor))
    return ours, theirs


@contextmanager
def _forwarding_signals(children: "list[subprocess.Popen[bytes]]") -> Iterator[list[int]]:
    """Yield the list of signals that came before there was a child to send them to."""
    early: list[int] = []

    def forward(number: int, _frame: FrameType | None) -> None:
        if not children:
            early.append(number)
        elif number not in _FROM_KEYBOARD or not _in_foreground():  # the terminal sends those to the child itself
            children[0].send_signal(number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    wanted = [number for number in _FORWARDED if in_main_thread and signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, forward) for number in wanted}
    try:
        yield early
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _in_foreground() -> bool:
    with suppress(OSError), Path("/dev/tty").open("rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False
