"""`kernscope run`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click

from kernscope.cli.compiling import build_options
from kernscope.cli.reporting import reporting
from kernscope.cli.running import ProgramCommand, run_options
from kernscope.report import Report
from kernscope.simulation import RunOptions, run_program, run_sources
from kernscope.simulation.program import is_program
from kernscope.toolchain import BuildOptions


def _summary(report: Report) -> Iterator[str]:
    if report.result["suppressed"]:
        yield f"{report.result['suppressed']} suppressed"
    if report.result["launches"] == 0 and not report.findings:
        yield "the program launched no kernel"


@click.command(cls=ProgramCommand)
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE... [-- ARGS]")
@reporting("run", summary=_summary, stderr=True)
@build_options
@run_options
def run(files: tuple[Path, ...], arguments: list[str], build: BuildOptions, options: RunOptions) -> Report:
    """Run a program on the virtual NPU, with every check on.

    FILE is its source, or a program that `kernscope build` made. ARGS go to the program, which keeps standard output.
    """
    if len(files) == 1 and is_program(files[0]):
        return run_program(files[0], arguments, replace(options, chip=build.chip))
    return run_sources(files, arguments, build, options)
