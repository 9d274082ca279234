"""A gdb command is a function of its words; its docstring is its help."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TypeVar

import gdb

Job = TypeVar("Job", bound=Callable[..., None])


def command(name: str, *, whole_line: bool = False) -> Callable[[Job], Job]:
    def register(job: Job) -> Job:
        class Command(gdb.Command):
            __doc__ = inspect.getdoc(job)

            def invoke(self, line: str, from_tty: bool) -> None:
                words = [line] if whole_line else gdb.string_to_argv(line)
                try:
                    inspect.signature(job).bind(*words)
                except TypeError:
                    raise gdb.GdbError(f"wrong arguments for `{name}`:\n{self.__doc__}") from None
                try:
                    job(*words)
                except (ValueError, OSError, gdb.error) as error:
                    raise gdb.GdbError(str(error)) from None

        Command(name, gdb.COMMAND_USER, gdb.COMPLETE_EXPRESSION)
        return job

    return register


def group(name: str, summary: str) -> None:
    type("Group", (gdb.Command,), {"__doc__": summary})(name, gdb.COMMAND_USER, gdb.COMPLETE_COMMAND, True)


def number(expression: str) -> int:
    return int(gdb.parse_and_eval(expression))
