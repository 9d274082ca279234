"""`kernscope toolkit`."""

import click

from kernscope.cli.reporting import handling_errors
from kernscope.toolchain.toolkit import toolkit_folder


@click.command()
@handling_errors("toolkit")
def toolkit() -> None:
    """Print the folder that a CMake project takes in place of the vendor's toolkit.

    \b
    cmake -B build -DCMAKE_PREFIX_PATH="$(kernscope toolkit)"         for find_package(ASC)
    cmake -B build -DASCEND_CANN_PACKAGE_PATH="$(kernscope toolkit)"  for older projects
    """
    click.echo(toolkit_folder())
