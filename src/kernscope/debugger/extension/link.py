"""Questions to the `kernscope` process that started gdb; debugger/session.py answers them."""

from __future__ import annotations

import json
import os
import socket
from typing import Any

SETUP: dict[str, Any] = json.loads(os.environ["KERNSCOPE_DEBUGGER"])
_SOCKET = socket.socket(fileno=SETUP["socket"])
_SOCKET.set_inheritable(False)
_ANSWERS = _SOCKET.makefile("rb")


def ask(question: str, about: str = "") -> Any:
    _SOCKET.sendall(json.dumps([question, about]).encode() + b"\n")
    return json.loads(_ANSWERS.readline())
