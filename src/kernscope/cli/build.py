"""`kernscope build`."""

from dataclasses import replace
from pathlib import Path

import click

from kernscope.cli.build_options import build_options, operator_option, with_operators
from kernscope.cli.reporting import handling_errors
from kernscope.toolchain import BuildOptions, write_program


@click.command()
@click.argument("files", nargs=-1, required=True, type=Path, metavar="FILE...")
@click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="By default, the first FILE's stem."
)
@operator_option
@handling_errors("build")
@build_options
def build(files: tuple[Path, ...], output: Path | None, operators: tuple[Path, ...], build: BuildOptions) -> None:
    """Compile a program for the virtual NPU. Started directly, it reports as `kernscope run` does."""
    write_program(files, output or Path(files[0].stem), with_operators(replace(build, debug=True), operators))
