"""`kernscope debug`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from kernscope.cli.build_options import build_options, operator_option, refuse_operators, with_operators
from kernscope.cli.launch_options import ARGUMENT_FORMS, Launch, launch_options
from kernscope.cli.reporting import handling_errors
from kernscope.cli.run_options import ProgramCommand, run_options
from kernscope.debugger.session import find_gdb, run_gdb
from kernscope.simulation import RunOptions
from kernscope.simulation.program import built_chip, is_program
from kernscope.toolchain import BuildOptions, build_program


@click.command(cls=ProgramCommand, epilog=ARGUMENT_FORMS)
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE... [-- ARGS]")
@click.option("--batch", is_flag=True, help="Leave gdb after the -ex commands.")
@click.option("-ex", "--ex", "commands", multiple=True, metavar="COMMAND", help="A gdb command to run at the start.")
@operator_option
@handling_errors("debug")
@build_options
@run_options
@launch_options
def debug(
    files: tuple[Path, ...],
    batch: bool,
    commands: tuple[str, ...],
    arguments: list[str],
    operators: tuple[Path, ...],
    build: BuildOptions,
    options: RunOptions,
    launch: Launch | None,
) -> None:
    """Debug a program or one kernel in gdb. It stops at each error; `help ascend` lists the commands."""
    find_gdb()
    build, options = replace(build, debug=True), replace(options, chip=build.chip)
    flags = [*(["--batch"] if batch else []), *(word for command in commands for word in ("-ex", command)), "--args"]
    if launch or is_program(files[0]):
        refuse_operators(operators)
    if launch:
        with launch.prepared(files, arguments, build, options) as prepared:
            status = run_gdb([*flags, str(prepared.program), *prepared.arguments], prepared.options, prepared.symbols)
        sys.exit(status)
    if len(files) == 1 and is_program(files[0]):
        program, options = files[0].absolute(), replace(options, chip=build.chip or built_chip(files[0]))
    else:
        program = build_program(files, with_operators(build, operators))
    sys.exit(run_gdb([*flags, str(program), *arguments], options))
