"""`kernscope toolkit`."""

from pathlib import Path

import click

from kernscope.cli.build_options import cann_path_option
from kernscope.cli.reporting import handling_errors
from kernscope.toolchain.toolkit import toolkit_folder


@click.command()
@cann_path_option
@handling_errors("toolkit")
def toolkit(cann_path: Path | None) -> None:
    """Print the folder that a CMake project takes in place of the vendor's toolkit.

    \b
    cmake -B build -DCMAKE_PREFIX_PATH="$(kernscope toolkit)"         for find_package(ASC)
    cmake -B build -DASCEND_CANN_PACKAGE_PATH="$(kernscope toolkit)"  for older projects
    source "$(kernscope toolkit)/set_env.sh"                          for operator projects and their callers
    """
    click.echo(toolkit_folder(cann_path))
