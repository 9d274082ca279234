"""msDebug's tables, where `*` marks the focus."""

from __future__ import annotations

from collections.abc import Sequence


def table(heads: Sequence[str], rows: Sequence[Sequence[object]], focus: int | None = None) -> str:
    lines = [list(heads), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join(
        ("* " if number == focus else "  ") + "  ".join(map(str.ljust, line, widths)).rstrip()
        for number, line in enumerate(lines, -1)
    )
