"""The JSON form of a report."""

import json
import math
from dataclasses import asdict, replace
from typing import Any

from kernscope.report.finding import Finding, Frame, Location
from kernscope.report.model import SCHEMA, Report


def to_json(report: Report) -> str:
    document = {
        "schema": SCHEMA,
        "command": report.command,
        "status": report.status,
        "findings": [_finding(finding) for finding in report.findings],
        "result": report.result,
    }
    return dump_json(document)


def dump_json(document: dict[str, Any]) -> str:
    return json.dumps(_finite(document), indent=2) + "\n"


def finding_from(fields: dict[str, Any]) -> Finding:
    return replace(Finding(**fields), locations=[*map(location_from, fields["locations"])])


def location_from(fields: dict[str, Any]) -> Location:
    return replace(Location(**fields), stack=tuple(Frame(**frame) for frame in fields["stack"]))


def _finding(finding: Finding) -> dict[str, Any]:
    fields = asdict(finding)
    if finding.role is None:
        del fields["role"]
    return fields


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become the strings "nan", "inf" and "-inf"."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return value
