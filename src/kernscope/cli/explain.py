"""`kernscope explain`."""

import difflib
import textwrap

import click

from kernscope.cli.reporting import handling_errors
from kernscope.errors import UsageError
from kernscope.report.kinds import Explanation, all_explanations, explanations


@click.command()
@click.argument("name", required=False)
@handling_errors("explain")
def explain(name: str | None) -> None:
    """Say what NAME, a kind of finding, means. With no NAME, list the kinds."""
    if name is None:
        for entry in all_explanations():
            click.echo(f"{entry.kind:<22}{entry.command:<11}{entry.summary}")
        return
    entries = explanations(name.lower())
    if not entries:
        near = difflib.get_close_matches(name, {entry.kind for entry in all_explanations()}, n=1)
        advice = f"did you mean `{near[0]}`?" if near else "`kernscope explain` lists the kinds"
        raise UsageError(f"nothing is known as `{name}`", help=advice)
    click.echo("\n\n".join(map(_long_form, entries)))


def _long_form(entry: Explanation) -> str:
    heading = click.style(f"{entry.kind} ({entry.command} command): {entry.summary}", bold=True)
    paragraphs = [textwrap.fill(paragraph, 100) for paragraph in entry.detail.split("\n\n")]
    example = [textwrap.indent(entry.example, "    ")] if entry.example else []
    return "\n\n".join([heading, *paragraphs, *example, textwrap.fill(f"Next step: {entry.fix}", 100)])
