"""msSanitizer's options, so that a command line written for it carries over."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar

import click

from kernscope.simulation.options import RunOptions

Result = TypeVar("Result")

_KINDS_OF_TOOL = {
    "memcheck": {"out-of-bounds", "misaligned-access", "buffer-overflow", "use-after-free", "bad-free"},
    "racecheck": {"pipe-race", "core-race", "host-race"},
    "initcheck": {"uninitialized-read"},
    "synccheck": {"unpaired-flag", "stale-state"},
}
_SWITCHES = {"--leak-check=yes": ["--leak-check"], "--leak-check=no": ["--disable", "leak"]}
_SWITCHES |= {"--check-unused-memory=yes": ["--check-unused-memory"], "--check-unused-memory=no": []}


def with_plain_switches(words: list[str]) -> list[str]:
    """click has no flag with an optional `=yes`."""
    return [each for word in words for each in _SWITCHES.get(word, [word])]


def sanitizer_options(job: Callable[..., Result]) -> Callable[..., Result]:
    """Goes below `run_options`, whose `options` it refines."""

    @click.option(
        "-t", "--tool", "tools", multiple=True, type=click.Choice(list(_KINDS_OF_TOOL)), help="Only these checks."
    )
    @click.option(
        "--leak-check", is_flag=True, expose_value=False, help="On already; `--leak-check=no` switches it off."
    )
    @click.option("--kernel-name", metavar="TEXT", help="Report only on kernels whose name holds this.")
    @click.option("--block-id", type=click.IntRange(0), metavar="N", help="Report only what this block ran into.")
    @wraps(job)
    def body(
        options: RunOptions, tools: tuple[str, ...], kernel_name: str | None, block_id: int | None, **rest: Any
    ) -> Result:
        left_out = {kind for tool, kinds in _KINDS_OF_TOOL.items() if tools and tool not in tools for kind in kinds}
        return job(
            options=replace(options, disabled=options.disabled | left_out, kernel_name=kernel_name, block=block_id),
            **rest,
        )

    return body
