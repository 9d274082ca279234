"""Putting users' text on a terminal as text."""

import re
from typing import IO

from rich.console import Console
from rich.text import Text

# C0 and C1 controls, lone surrogates from undecodable names, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u2066-\u2069]")
_WIDTH_OFF_TERMINAL = 160


def plain(text: object, style: str = "") -> Text:
    """Wrap any value for printing, with markup left alone and control characters spelt out."""
    return Text(_UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], str(text)), style=style)


def console_for(stream: IO[str]) -> Console:
    """A console that interprets nothing in the strings that it is given."""
    width = None if stream.isatty() else _WIDTH_OFF_TERMINAL
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)
