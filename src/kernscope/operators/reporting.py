"""What a report says of the tiling behind a launch."""

from collections.abc import Iterator, Mapping
from typing import Any

from kernscope.report import Finding, Report

_MOST_FIELDS = 32
_MOST_ELEMENTS = 4


def add_tiling(report: Report, tiling: dict[str, Any]) -> None:
    report.result["tiling"] = tiling
    for finding in report.findings:
        show_tiling(finding, tiling)


def show_tiling(finding: Finding, tiling: dict[str, Any]) -> None:
    fields = list(_spelled(tiling["fields"], ""))
    more = f", and {len(fields) - _MOST_FIELDS} more" if len(fields) > _MOST_FIELDS else ""
    blocks = f"{tiling['blocks']} block{'s' if tiling['blocks'] != 1 else ''}"
    finding.facts["tiling"] = tiling
    finding.notes.append(
        f"tiling: key {tiling['key']} on {blocks}; {', '.join(fields[:_MOST_FIELDS])}{more}".rstrip("; ")
    )


def _spelled(fields: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _spelled(value, f"{prefix}{name}.")
        elif isinstance(value, list) and len(value) > _MOST_ELEMENTS:
            yield f"{prefix}{name}=[{', '.join(map(str, value[:_MOST_ELEMENTS]))}, ...]"
        else:
            yield f"{prefix}{name}={value:g}" if isinstance(value, float) else f"{prefix}{name}={value}"
