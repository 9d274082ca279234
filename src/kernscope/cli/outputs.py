"""Refusing an output file before the work starts, from what the command line names."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import click

from kernscope.files import peek, refuse_if_input, reserve

_START_OF_A_REPORT = re.compile(
    rb'\{\s*"schema": \d+,\s*"command": '
    rb'|\{\s*"\$schema": "[^"]*sarif.*"driver": \{\s*"name": "kernscope"'
    rb"|\s*<!doctype html>.*<title>kernscope ",
    re.DOTALL | re.IGNORECASE,
)


def check_target_file(flag: str, output: Path | None, options: Iterable[object]) -> None:
    """The job may fail before it has opened its inputs, or have another process open them, so they are named here."""
    if output is None:
        return
    context = click.get_current_context()
    positional = [
        context.params[each.name or ""] for each in context.command.params if isinstance(each, click.Argument)
    ]
    words = _flattened([*positional, context.params.get("arguments", ())])
    inputs = [value for value in _flattened(options) if isinstance(value, Path)]
    inputs += [Path(part) for word in map(str, words) for part in (word, *re.split("[:,=]", word)[1:])]
    refuse_if_input(output, f"`{flag}`", inputs)
    is_report = flag == "--output"
    disposable = is_report and _holds_a_report(output)
    if is_report and not disposable and output.is_file():
        from kernscope.reading.files import files_under  # most outputs are new files

        folders = [word for word in words if isinstance(word, Path)]
        refuse_if_input(
            output, f"`{flag}`", (file for folder in folders for file in files_under(folder, lambda _: None))
        )
    reserve(output, f"`{flag}`", disposable=disposable)


def _flattened(values: Iterable[object]) -> list[object]:
    return [item for value in values for item in (value if isinstance(value, tuple | list) else [value])]


def _holds_a_report(path: Path) -> bool:
    """An earlier run's report is no input, even in a folder of inputs."""
    if not path.is_file() or not os.access(path, os.R_OK):
        return False
    return bool(_START_OF_A_REPORT.match(peek(path, 1024)))
