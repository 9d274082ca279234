"""The memory map in the terminal: each binding as a bar along its buffer."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rich.text import Text

from kernscope.report import Report
from kernscope.report.terminal import plain

_WIDTH = 48
_MOST_BARS = 24


def memory_map(report: Report) -> Iterator[Text]:
    for space, buffer in report.result["buffers"].items():
        peak, capacity = buffer["peak"], buffer["capacity"]
        sites = [site for site in report.result["sites"] if site["buffer"] == space]
        spans = {(base, end): site for site in reversed(sites) for base, end in site["spans"]}
        yield plain(f"{space}: {_summary(peak, capacity)}", "bold")
        scale = max(capacity, min(peak or 0, 2 * capacity)) / _WIDTH
        ordered = sorted(spans)
        for span in ordered[:_MOST_BARS]:
            yield _bar(span, [other for other in spans if other != span], spans[span], capacity, scale)
        if more := len(ordered[_MOST_BARS:]):
            yield plain(f"  and {more} more; `--format json` lists them all", "dim")
    forms = [site["form"] for site in report.result["sites"]]
    counts = ", ".join(f"{forms.count(form)} {form}" for form in dict.fromkeys(forms))
    yield plain(f"verdict: {report.result['verdict']} (sites: {counts or 'none'})", "bold")


def _summary(peak: int | None, capacity: int) -> str:
    if peak is None:
        return f"no bound, of {capacity} bytes"
    room = f"{capacity - peak} to spare" if peak <= capacity else f"{peak - capacity} too many"
    return f"{peak} of {capacity} bytes, {room}"


def _bar(
    span: tuple[int, int], others: list[tuple[int, int]], site: dict[str, Any], capacity: int, scale: float
) -> Text:
    bar = Text("  ")
    shared = [(max(span[0], base), min(span[1], end)) for base, end in others if base < span[1] and span[0] < end]
    for cell in range(_WIDTH):
        low, high = cell * scale, (cell + 1) * scale
        if not (span[0] < high and low < span[1]):
            bar.append("·" if low < capacity else " ", "dim")
        elif min(high, span[1]) > capacity:
            bar.append("!", "bold red")
        else:
            overlaps = any(base < high and low < end for base, end in shared)
            bar.append(*(("▒", "yellow") if overlaps else ("█", "green")))
    remarks = (", somewhere in this range" if site["form"] == "bounded" else "") + (", overlaps" if shared else "")
    place = f"{Path(site['file']).name}:{site['line']}" if site["line"] else "the launch"
    return bar + plain(f" {span[0]:#07x}..{span[1]:#07x} {place}{remarks}")
