"""`kernscope core`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kernscope.cli.outputs import check_target_file
from kernscope.cli.reporting import reporting
from kernscope.corefile.inspection import MemoryRequest, inspect_core, summary
from kernscope.errors import UsageError
from kernscope.formatting.values import dtype_named
from kernscope.report import Report

if TYPE_CHECKING:
    from rich.text import Text


def _summary(report: Report) -> "Iterator[Text]":
    from kernscope.report.terminal import plain

    return map(plain, summary(report))


def _whole_number(text: str) -> int:
    return int(text, 0)


@click.command()
@click.argument("file", type=Path)
@click.option("--binary", type=Path, metavar="FILE", help="The kernel file with debug information, for a board's file.")
@click.option("-m", "--memory", "space", metavar="SPACE", help="Show this memory: GM, UB, L1, L0A, L0B, L0C, BT or FB.")
@click.option("--core", "owner", metavar="NAME", help="Whose, as aiv3; by default the failing core's.")
@click.option("--address", type=_whole_number, metavar="N", help="From here; by default the start.")
@click.option("--count", type=click.IntRange(1), metavar="N", help="This many elements.")
@click.option("--dtype", type=dtype_named, default="uint8", metavar="TYPE", help="Of this type, such as float16.")
@click.option("--save", type=click.Path(dir_okay=False), metavar="FILE.npy", help="Save them, and do not print them.")
@reporting("core", summary=_summary)
def core(
    file: Path,
    binary: Path | None,
    space: str | None,
    owner: str | None,
    address: int | None,
    count: int | None,
    dtype: str,
    save: str | None,
) -> Report:
    """Open a core file from `run --core-file`, or from a board: the finding, each core, and any memory."""
    if space is None:
        if (owner, address, count, save) != (None,) * 4:
            raise UsageError("say which memory to show", help="add `--memory UB`, for example")
        return inspect_core(file, binary=binary)
    target = Path(save) if save else None
    check_target_file("--save", target, [file, binary])
    return inspect_core(file, binary=binary, memory=MemoryRequest(space.upper(), dtype, owner, address, count, target))
