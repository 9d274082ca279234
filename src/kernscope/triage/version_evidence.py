"""What doctor's rules make of the version reports inside the logs."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from kernscope.reading.text import clean_lines
from kernscope.report import Finding
from kernscope.triage.conclusion import Conclusion
from kernscope.triage.events import Event
from kernscope.versions import check_lines

_KIND = "version-mismatch"
_OF_FAILURE = ("error_code", "rank", "device")
_DEVICE_RAN = "507"  # the runtime's codes for a task that failed on the device


def known_breaks(lines: list[Event]) -> list[Conclusion]:
    """A reading for each pair of versions that is known not to work. Each node of a cluster is judged by itself."""
    nodes: defaultdict[str, list[Event]] = defaultdict(list)
    for event in sorted(lines, key=lambda event: (event.file, event.line)):
        nodes[event.facts.get("node", "")].append(event)
    return [reading for events in nodes.values() for reading in _judge(events)]


def weigh(conclusion: Conclusion, breaks: list[Conclusion]) -> Conclusion:
    """A known break proves a mismatch, explains a failure that nothing else does, and otherwise is another reading."""
    first, *others = breaks
    if conclusion.kind == _KIND:
        conclusion.evidence += [(first.event, "the version in use"), *first.evidence]
        conclusion.facts = first.facts | conclusion.facts
        conclusion.notes += [first.message, *first.notes]
        conclusion.alternatives += others
    elif conclusion.kind == "undetermined" and not _failed_on_device(conclusion):
        first.notes.append("the logs show no other cause, but do not prove that this break is what failed")
        first.facts = {name: conclusion.facts[name] for name in _OF_FAILURE if name in conclusion.facts} | first.facts
        first.alternatives = [replace(conclusion, alternatives=[]), *conclusion.alternatives, *others]
        return first
    else:
        conclusion.alternatives += breaks
    return conclusion


def _failed_on_device(conclusion: Conclusion) -> bool:
    return "task_code" in conclusion.facts or conclusion.facts.get("error_code", "").startswith(_DEVICE_RAN)


def _judge(events: list[Event]) -> Iterator[Conclusion]:
    report = check_lines(replace(event.location(), text="".join(clean_lines(event.text))) for event in events)
    for finding in report.findings:
        if finding.kind == _KIND and finding.severity == "error":
            yield _reading(finding, events)


def _reading(finding: Finding, events: list[Event]) -> Conclusion:
    by_line = {(event.file, event.line): event for event in events}
    first, *others = (by_line[place.file, place.line] for place in finding.locations)
    facts = first.facts | {name: finding.facts[name] for name in ("components", "versions")}
    evidence = [(event, "the version in use") for event in others]
    return Conclusion(first, _KIND, finding.message, finding.help, facts, list(finding.notes), evidence)
