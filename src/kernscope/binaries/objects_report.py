"""The report of `kernscope objects`."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from kernscope.binaries.devices import Device
from kernscope.binaries.fault_sites import FaultSite
from kernscope.binaries.model import CodeObject, Inventory
from kernscope.binaries.verdict import Verdict, judge_devices
from kernscope.report import Finding, Report


def objects_report(inventory: Inventory, devices: Sequence[Device], sites: Sequence[FaultSite] = ()) -> Report:
    # Code that could not be read might be the code that does not fit.
    verdicts = judge_devices(inventory, devices) if inventory.complete else []
    if not inventory.code_objects:  # "runs" would be true of any file at all
        verdicts = [verdict for verdict in verdicts if not verdict.runs]
    failures = [verdict.finding for verdict in verdicts if verdict.finding]
    result = {
        "code_objects": [_code_object(code) for code in inventory.code_objects],
        "targets": inventory.targets,
        "copies": inventory.copies,
        "devices": {verdict.device.name: "runs" if verdict.runs else "fails" for verdict in verdicts},
        "verdicts": [_verdict(verdict) for verdict in verdicts],
        "sites": [asdict(site) for site in sites],
    }
    return Report("objects", [*inventory.findings, *_merged(failures)], result, complete=inventory.complete)


def _code_object(code: CodeObject) -> dict[str, Any]:
    return vars(code) | {"kernels": None if code.kernels is None else [vars(kernel) for kernel in code.kernels]}


def _verdict(verdict: Verdict) -> dict[str, Any]:
    device = verdict.device
    return {
        "device": device.name,
        "target": str(device.target),
        "index": device.index,
        "runs": verdict.runs,
        "reasons": verdict.reasons,
        "caveats": verdict.caveats,
    }


def _merged(failures: list[Finding]) -> list[Finding]:
    """Eight GPUs of one kind that fail are one mistake."""
    firsts: dict[str, Finding] = {}
    for finding in failures:
        first = firsts.setdefault(finding.facts["device"], finding)
        if first is not finding:
            first.count += 1
    return list(firsts.values())
