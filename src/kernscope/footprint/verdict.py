"""From sites to the verdict and its findings."""

import re
from collections.abc import Iterator
from typing import Any

from kernscope.chips import Chip
from kernscope.footprint.packing import DYNAMIC_SIZE
from kernscope.footprint.ranges import Role
from kernscope.footprint.sites import Site
from kernscope.report import Finding, Location, Report
from kernscope.report.source import located, shown_path

_TILE_ALIGNMENT = 32
_THREADS_ROOM = "the UB of a kernel with threads"
_CACHE_NOTE = "the threads' data cache needs 32 KiB, and takes all that lies behind the launch's dynamic UB"
_ADVICE = "guard the value with a test against a constant, or give it with `--set NAME=VALUE` or `--blocks N`"


def report_of(sites: list[Site], chip: Chip, *, trusted: bool) -> Report:
    bindings = [site for site in sites if site.space]
    overflows = [finding for site in bindings for finding in _overflow(site)]
    doubts = [finding for site in bindings if not site.overflow for finding in _doubt(site)]
    if not bindings:
        advice = "a template needs an instantiation, and the entry is a `__global__` function or `kernel_entry`"
        doubts.append(Finding("unbounded-address", "warning", "no reachable code binds on-chip memory", help=advice))
    if not trusted:
        message = "this g++ describes value ranges in a form that kernscope cannot read"
        overflows, doubts = [], [Finding("unbounded-address", "warning", message, help="set KERNSCOPE_CXX to g++ 12")]
    result = {
        "verdict": "overflows" if overflows else "unknown" if doubts else "fits",
        "buffers": {
            space: {"peak": _peak(used), "capacity": _capacity(used, buffer.capacity, chip)}
            for space, buffer in chip.buffers.items()
            if (used := [site for site in bindings if site.space == space])
        },
        "sites": [_described(site) for site in sites if site.space or not site.marks],
    }
    misaligned = [finding for site in bindings for finding in _misalignment(site)]
    extents = [site for site in sites if site.marks and not site.space]
    findings = [*_first_of_each(overflows), *misaligned, *doubts, *_loose_extents(extents)]
    return Report("footprint", findings, result, complete=result["verdict"] != "unknown")


def _place(site: Site, label: str = "") -> list[Location]:
    return [located(site.file, site.line, label)] if site.file else []


def _capacity(sites: list[Site], whole: int, chip: Chip) -> int:
    """Less the threads' cache, if every kernel that binds the memory has threads."""
    kernels = {mark.kernel for site in sites for mark in site.marks}
    with_threads = {mark.kernel for site in sites for mark in site.marks if mark.room}
    return whole - chip.thread_cache if kernels == with_threads else whole


def _peak(sites: list[Site]) -> int | None:
    """None where a site has no bound."""
    if any(site.form == "unbounded" for site in sites):
        return None
    return max(reach.end for site in sites for reach in ([site.witnessed] if site.witnessed else site.reaches))


def _described(site: Site) -> dict[str, Any]:
    spans = sorted({(reach.base, reach.end) for reach in site.reaches})
    peak = _peak([site]) if site.marks else None
    place = {"file": shown_path(site.file), "line": site.line}
    return place | {"buffer": site.space or None, "form": site.form, "end": peak, "spans": [*map(list, spans)]}


def _overflow(site: Site) -> Iterator[Finding]:
    if not (reach := site.overflow):
        return
    limit = site.limit_of(reach)
    holder = _THREADS_ROOM if limit < site.limit else site.space if limit == site.capacity else "its pool"
    excess = -reach.base if reach.base < 0 else reach.end - limit
    side = f"starts {excess} bytes before" if reach.base < 0 else f"ends {excess} bytes past the end of"
    yield Finding(
        "buffer-overflow",
        "error",
        f"{_subject(site)} {side} {holder}",
        locations=_place(site, f"{site.space} {reach.base:#x}..{reach.end:#x} {reach.inputs}".strip()),
        facts={"space": site.space, "excess": excess, "capacity": limit, "witness": reach.inputs or "constant"},
        notes=[_CACHE_NOTE] if limit < site.limit else [],
        help=f"{holder} ends at {limit}; move the tile, or make it or the tiles below it smaller",
    )


def _subject(site: Site) -> str:
    return "the dynamic area" if site.marks[0].role == Role.DYNAMIC_AREA else "this binding"


def _first_of_each(overflows: list[Finding]) -> list[Finding]:
    """What an allocator hands out after its first overflow only follows from that."""
    kept: dict[object, Finding] = {}
    for finding in sorted(overflows, key=lambda finding: finding.facts["excess"]):
        allocated = any("Buffer" in place.text or "Alloc" in place.text for place in finding.locations)
        first = kept.setdefault(finding.facts["space"] if allocated else id(finding), finding)
        first.count += first is not finding
    return list(kept.values())


def _doubt(site: Site) -> Iterator[Finding]:
    source = next((mark.depends_on for mark in site.marks if mark.depends_on), _last_argument(site))
    if site.form == "unbounded":
        message = f"nothing bounds this {site.space} binding: it depends on {source}"
    elif site.form == "constant" and any(map(site.outside, site.reaches)):
        message = f"{_subject(site)} ends past {_THREADS_ROOM}, and no input that was tried starts threads beside it"
    elif outside := [reach for reach in site.reaches if site.outside(reach)]:
        bound = max(outside, key=lambda reach: abs(reach.end))
        message = f"this binding may reach {site.space} {bound.base:#x}..{bound.end:#x}, through {source}"
    else:
        return
    notes = ["no input that was tried gets there, and none is ruled out"] if site.form == "bounded" else []
    notes += [_CACHE_NOTE] * any(reach.room and reach.end > reach.room for reach in site.reaches)
    facts = {"space": site.space, "value": source}
    advice = "give it with `--dynamic-ub BYTES`" if source == DYNAMIC_SIZE else _ADVICE
    yield Finding("unbounded-address", "warning", message, 1, _place(site), facts, notes, advice)


def _last_argument(site: Site) -> str:
    """The address or the size, as the line spells it."""
    spelt = re.search(r"(?:TASSIGN|InitBuffer)\((?:[^,()]*,)+\s*(.+)\);", "".join(each.text for each in _place(site)))
    return f"`{spelt[1]}`" if spelt else "a value that is known at run time only"


def _misalignment(site: Site) -> Iterator[Finding]:
    bases = [reach.base for reach in site.reaches if reach.base % _TILE_ALIGNMENT]
    if bases and site.form == "constant":
        yield Finding(
            "misaligned-access",
            "error",
            f"this binding starts at {site.space} {bases[0]:#x}, which is not a multiple of {_TILE_ALIGNMENT}",
            locations=_place(site),
            facts={"space": site.space, "address": bases[0], "alignment": _TILE_ALIGNMENT},
            help=f"round the base up to a multiple of {_TILE_ALIGNMENT} bytes",
        )


def _loose_extents(sites: list[Site]) -> Iterator[Finding]:
    loose = [
        site
        for site in sites
        if not all(mark.end and mark.limit and mark.end.high <= mark.limit.low for mark in site.marks)
    ]
    if loose:
        yield Finding(
            "unbounded-address",
            "warning",
            "a run-time valid shape is not shown to stay inside its tile",
            len(loose),
            [place for site in loose for place in _place(site)],
            notes=[
                "nothing clamps a valid shape, so a larger one reaches past the tile; the verdict is about bindings"
            ],
            help="limit the extent to the tile's rows or columns, for example with `min`",
        )
