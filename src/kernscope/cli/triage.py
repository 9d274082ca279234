"""`kernscope triage`."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kernscope import triage as library
from kernscope.cli.build_options import build_options
from kernscope.cli.reporting import reporting
from kernscope.report import Report
from kernscope.toolchain import BuildOptions

if TYPE_CHECKING:
    from rich.console import RenderableType

_BAR_AFTER_SECONDS = 0.5


def summary(report: Report) -> Iterator["RenderableType"]:
    from kernscope.report.terminal import plain

    logs = report.result["logs"]
    yield plain(f"verdict: {report.result['verdict']} ({logs} log{('s' if logs != 1 else '')} read)", "bold")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False), metavar="PATH...")
@click.option(
    "--binary",
    "binaries",
    multiple=True,
    type=click.Path(path_type=Path, readable=False),
    help="A library or program that the run took its kernels from. Repeatable.",
)
@click.option("--source", "sources", multiple=True, type=Path, help="A kernel whose bindings to rule in or out.")
@click.option("--ray", metavar="ADDRESS", help="Read the paths on every node of this Ray cluster.")
@click.option("--jobs", type=click.IntRange(min=1), help="Processes that read files.  [default: up to 4]")
@reporting("triage", summary=summary)
@build_options
def triage(
    paths: tuple[Path, ...],
    binaries: tuple[Path, ...],
    sources: tuple[Path, ...],
    build: BuildOptions,
    ray: str | None,
    jobs: int | None,
) -> Report:
    """Find the root cause in a failing run's logs.

    A PATH is a log, a folder of logs or an archive (.gz, .tar.gz, .zip); `-` is standard input.
    """
    with _progress_bar() as progress:
        return library.triage(
            *paths, binaries=binaries, sources=sources, build=build, ray=ray, jobs=jobs, progress=progress
        )


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None] | None]:
    """A bar on a terminal, once the scan has proved to be a long one."""
    if not sys.stderr.isatty():
        yield None
        return
    due = time.monotonic() + _BAR_AFTER_SECONDS
    with ExitStack() as stack:
        bar = None

        def show(done: int, total: int) -> None:
            nonlocal bar, due
            if not total or time.monotonic() < due:  # a paste into the terminal has no end to show
                return
            if bar is None:
                from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

                from kernscope.report.terminal import console_for

                columns = ("reading logs", BarColumn(), DownloadColumn(), TimeRemainingColumn())
                bar = Progress(*columns, console=console_for(sys.stderr), transient=True, auto_refresh=False)
                bar.add_task("", total=total)
                stack.enter_context(bar)
            bar.update(bar.task_ids[0], completed=done, refresh=True)
            due = time.monotonic() + 0.1

        yield show
