"""The options of every command that compiles source."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from kernscope.errors import UsageError
from kernscope.toolchain.options import BuildOptions

Result = TypeVar("Result")

cann_path_option = click.option(
    "--cann-path", type=Path, metavar="DIR", help="Compile against the Ascend C library of this toolkit."
)
operator_option = click.option(
    "--operator",
    "operators",
    multiple=True,
    type=Path,
    metavar="FOLDER",
    help="Give the program this operator's aclnn header and functions.",
)


def with_operators(build: BuildOptions, folders: Sequence[Path]) -> BuildOptions:
    if not folders:
        return build
    from kernscope.operators.aclnn import calling_options  # NumPy is slow to load

    return calling_options(build, folders)


def refuse_operators(folders: Sequence[Path]) -> None:
    if folders:
        advice = "a built program knows its operators already, and `--entry` launches a kernel without its host code"
        raise UsageError("`--operator` goes with the source of a program", help=advice)


def build_options(job: Callable[..., Result]) -> Callable[..., Result]:
    """Adds the options, and passes them on as `build`."""

    @click.option("-D", "defines", multiple=True, metavar="NAME[=VALUE]", help="Define a macro.")
    @click.option("-I", "include_dirs", multiple=True, type=Path, metavar="DIR", help="Look for headers here too.")
    @click.option("--chip", metavar="NAME", help="A2 (the default), A3, 950, or a part such as 910B4.")
    @click.option(
        "--cce-auto-sync",
        "auto_sync",
        type=click.Choice(["on", "off"]),
        default="on",
        help="Whether the vendor's compiler inserts its own synchronisation, as it does by default.",
    )
    @cann_path_option
    @wraps(job)
    def body(
        defines: tuple[str, ...],
        include_dirs: tuple[Path, ...],
        chip: str | None,
        auto_sync: str,
        cann_path: Path | None,
        **rest: Any,
    ) -> Result:
        return job(build=BuildOptions(defines, include_dirs, chip, auto_sync == "on", cann_path=cann_path), **rest)

    return body
