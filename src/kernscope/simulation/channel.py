"""The socket on which a checked program sends its records; support/channel.cpp is the other end."""

import contextlib
import json
import os
import socket
from collections.abc import Iterator
from typing import Any, Self

from kernscope.simulation.options import RunOptions

Record = dict[str, Any]


class Channel:
    def __init__(self) -> None:
        self._ours, self._theirs = socket.socketpair()
        self._incoming = self._ours.makefile("rb")
        self.descriptor = self._theirs.fileno()
        """For the program to inherit."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for end in (self._incoming, self._ours, self._theirs):
            end.close()

    def environment(self, options: RunOptions) -> dict[str, str]:
        return {
            "KERNSCOPE_CHANNEL": str(self.descriptor),
            "KERNSCOPE_CHANNEL_INODE": str(os.fstat(self.descriptor).st_ino),  # a child may reuse the number
            "KERNSCOPE_SETTINGS": options.settings(),
        }

    def records(self) -> Iterator[Record]:
        """Call once the program has started. Ends when it has exited; a record that its death cut short is dropped."""
        self._theirs.close()
        with contextlib.suppress(ConnectionResetError):
            while (line := self._incoming.readline()).endswith(b"\n"):
                record: Record = json.loads(line.decode(errors="surrogateescape"))
                record["payload"] = self._incoming.read(record.get("payload", 0))
                yield record
                if record.get("awaits_reply"):  # the program stands still until its record has been dealt with
                    self.send_line(record.get("reply", ""))

    def hang_up(self) -> None:
        """Ends `records` after what has been sent, even if a stray process still holds the other end."""
        self._ours.shutdown(socket.SHUT_RD)

    def send_line(self, line: str) -> None:
        with contextlib.suppress(BrokenPipeError):  # the missing closing record will say that it died
            self._ours.sendall(f"{line}\n".encode())
