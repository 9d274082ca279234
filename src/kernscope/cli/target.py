"""`kernscope target`."""

from collections.abc import Iterator

import click
from rich.text import Text

from kernscope.binaries import check_targets
from kernscope.binaries.summary import columns
from kernscope.cli.reporting import reporting
from kernscope.report import Report
from kernscope.report.terminal import plain


def _summary(report: Report) -> Iterator[Text]:
    targets = report.result["targets"]
    rows = [
        (row["id"], f"valid: {row['canonical']}", row["remark"]) if row["valid"] else (row["id"], "invalid", "")
        for row in targets
    ]
    yield from map(plain, columns(rows))
    if len(targets) > 1 and report.result["amdgpu_targets"]:
        yield plain(f'build with -DAMDGPU_TARGETS="{report.result["amdgpu_targets"]}"')


@click.command()
@click.argument("ids", nargs=-1, required=True)
@reporting("target", summary=_summary)
def target(ids: tuple[str, ...]) -> Report:
    """Check AMD GPU target IDS, and give their canonical form or the reason why they are invalid.

    All of them are taken as the targets of one build. A list such as "gfx906;gfx90a:xnack+" can be one argument.
    """
    return check_targets(ids)
