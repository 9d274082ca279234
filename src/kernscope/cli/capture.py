"""`kernscope capture`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kernscope import triage as library
from kernscope.cli.reporting import reporting
from kernscope.report import Report

if TYPE_CHECKING:
    from rich.console import RenderableType


def _summary(report: Report) -> Iterator["RenderableType"]:
    from kernscope.report.terminal import plain

    if report.result["exit_code"]:
        yield plain(f"verdict: {report.result['verdict']} (exit status {report.result['exit_code']})", "bold")
    yield plain(f"logs kept in {report.result['folder']}")


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("command", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    help="Make the run's own folder inside this one.  [default: kernscope-captures]",
)
@reporting("capture", summary=_summary, stderr=True)
def capture(command: tuple[str, ...], folder: Path | None) -> Report:
    """Run COMMAND with its device logs kept apart, and triage them if it fails.

    Output, signals and the exit status pass through.
    """
    return library.capture(command, folder=folder)
