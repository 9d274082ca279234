"""The toolkit folder's `op_package`, which toolchain/cmake/operators.cmake runs."""

import os
from pathlib import Path
from typing import Any

import click

from kernscope.cli.reporting import handling_errors
from kernscope.operators.aclnn.package import Package
from kernscope.toolchain.toolkit import CANN_PATH_VARIABLE


@click.command()
@click.option("--project", type=Path)
@click.option("--source", type=Path)
@click.option("--headers", multiple=True, type=Path)
@click.option("--unit", "units", multiple=True)
@click.option("--host", multiple=True, type=Path)
@click.option("--host-option", "host_options", multiple=True)
@click.option("--by-hand", multiple=True, type=Path)
@click.option("--kernel-base", "kernel_bases", multiple=True, type=Path)
@click.option("--kernel-dir", "kernel_dirs", multiple=True)
@click.option("--kernel-file", "kernel_files", multiple=True)
@click.option("--kernel-option", "kernel_options", multiple=True)
@handling_errors("build")
def main(source: Path, headers: tuple[Path, ...], **gathered: Any) -> None:
    cann_path = os.environ.get(CANN_PATH_VARIABLE)
    Package(**gathered, cann_path=Path(cann_path) if cann_path else None).write(source, headers)


if __name__ == "__main__":
    main()
