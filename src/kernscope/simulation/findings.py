"""The runtime's finding records as findings: one for each mistake, on the user's lines."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from kernscope.report import Finding, Location
from kernscope.report.numbers import spans
from kernscope.simulation.channel import Record
from kernscope.simulation.python_lines import add_python_line
from kernscope.simulation.symbols import Symbols

_Line = tuple[str, int]
_MOST_LOCATIONS = 10


@dataclass
class _Group:
    """The runtime tells call stacks apart; a user counts lines."""

    finding: Finding
    blocks: dict[str, set[int]] = field(default_factory=lambda: {"aiv": set(), "aic": set()})


def findings_from(records: Iterable[Record], symbols: Symbols) -> list[Finding]:
    records = [record for record in records if record["count"]]  # a count of 0 withdraws a finding
    symbols.learn(spot["frames"] for record in records for spot in record["spots"])
    groups: dict[object, _Group] = {}
    for record in records:
        finding = _finding(record, symbols)
        lines = frozenset(map(_line, finding.locations[: record["identifying_spots"]]))
        add_python_line(finding, record)
        wording = finding.message if finding.kind == "bad-argument" and not lines else ""
        argument = finding.facts.get("argument")  # a kernel's parameters mostly share a line
        group = groups.setdefault((finding.kind, finding.severity, lines, wording, argument), _Group(finding))
        if group.finding is not finding:
            _merge(group.finding, finding)
        for kind, blocks in group.blocks.items():
            blocks.update(block for span in record[kind] for block in range(span["first"], span["last"] + 1))
    findings = [_with_count(group) for group in groups.values()]
    return sorted(_without_fallout(findings), key=lambda finding: finding.severity != "error")


def _finding(record: Record, symbols: Symbols) -> Finding:
    places = [place for spot in record["spots"] if (place := symbols.location(spot["frames"], spot["label"]))]
    facts = record["facts"] | ({"kernel": record["kernel"]} if record["kernel"] else {})
    locations = list({(_line(place), place.label): place for place in places}.values())
    fields = {name: record[name] for name in ("kind", "severity", "message", "count")}
    finding = Finding(**fields, locations=locations, facts=facts, notes=list(record["notes"]), help=record["help"])
    for explain in record.get("explanations", ()):
        explain(finding)
    return finding


def _line(place: Location) -> _Line:
    return place.file, place.line


def _merge(kept: Finding, other: Finding) -> None:
    kept.count += other.count
    named = set(map(_line, kept.locations))
    kept.locations += [place for place in other.locations if _line(place) not in named]
    del kept.locations[_MOST_LOCATIONS:]


def _with_count(group: _Group) -> Finding:
    finding = group.finding
    seen = {kind: sorted(blocks) for kind, blocks in group.blocks.items() if blocks}
    where = " and ".join(
        f"{('cube ' if kind == 'aic' else '')}block{('s' if len(blocks) > 1 else '')} {_ranges(blocks)}"
        for kind, blocks in seen.items()
    )
    if seen:
        finding.facts["blocks"] = seen
    if seen or finding.count > 1:
        times = "once" if finding.count == 1 else f"{finding.count} times"
        finding.notes.append(f"seen {times}" + (f", on {where}" if where else ""))
    return finding


def _ranges(numbers: list[int]) -> str:
    parts = spans(numbers)
    return ", ".join(parts[:8]) + (" and more" if len(parts) > 8 else "")


def _without_fallout(findings: list[Finding]) -> list[Finding]:
    """A read that outruns another core's write finds undefined bytes, and the race is the whole of that mistake."""
    racing = {_line(place) for finding in findings if finding.kind == "core-race" for place in finding.locations[:2]}
    return [
        finding
        for finding in findings
        if finding.kind != "uninitialized-read"
        or finding.facts.get("space") != "GM"
        or racing.isdisjoint(map(_line, finding.locations))
    ]
