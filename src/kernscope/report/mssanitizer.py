"""The report lines of msSanitizer, for scripts that parse them. There is no pc, so it is given as 0."""

from collections.abc import Iterator

from kernscope.report.finding import Finding, Location
from kernscope.report.model import Report
from kernscope.report.numbers import spans

_TOOLS = "memcheck racecheck initcheck synccheck"
_SIDES = {"RAW": ("Write", "Read"), "WAR": ("Read", "Write"), "WAW": ("Write", "Write")}
_PC = "pc current 0x0 (serialNo:0)"


def to_mssanitizer(report: Report) -> str:
    launched = [launch["kernel"] for launch in report.result.get("kernels", ())]
    named = [finding.facts["kernel"] for finding in report.findings if "kernel" in finding.facts]
    lines = []
    for kernel in dict.fromkeys([*launched, *named]):
        own = [finding for finding in report.findings if finding.facts.get("kernel") == kernel]
        outcome = "See all detected errors above." if own else "No error detected."
        lines += [f"[mssanitizer] Start {_TOOLS} sanitizer on kernel {kernel}", *_records(own)]
        lines.append(f"[mssanitizer] Sanitizer finished on kernel {kernel}. {outcome}")
    lines += _records([finding for finding in report.findings if "kernel" not in finding.facts])
    return "".join(f"{line}\n" for line in lines)


def _records(findings: list[Finding]) -> Iterator[str]:
    for finding in findings:
        headline, *details = _lines(finding)
        yield f"====== {'ERROR' if finding.severity == 'error' else 'WARNING'}: {headline}"
        yield from (f"======    {line}" for line in details)
        yield ""


def _lines(finding: Finding) -> Iterator[str]:
    facts = finding.facts
    kernel, size, address = facts.get("kernel", "the host"), facts.get("bytes", 0), facts.get("address", 0)
    blocks = facts.get("blocks", {})
    if "hazard" in facts:
        yield f"Potential {facts['hazard']} hazard detected at {facts['space']} in {kernel}:"
        kind, (block, *_) = next(iter(blocks.items()), ("aiv", [0]))
        for pipe, side, place in zip(
            facts["pipes"], _SIDES[facts["hazard"]], finding.locations[1::-1] * 2, strict=False
        ):
            access = f"PIPE_{pipe} {side} at {facts['hazard']}()+{address:#x}"
            yield f"{access} in block {block} ({kind}) on device 0 at {_PC}"
            yield from _frames(place)
        return
    illegal = f"illegal {facts.get('access', 'write')} of size {size}"
    yield {
        "out-of-bounds": illegal,
        "use-after-free": illegal,
        "misaligned-access": f"misaligned access of size {size}",
        "uninitialized-read": f"uninitialized read of size {size}",
        "bad-free": "illegal free()",
        "leak": "LeakCheck: detected memory leaks",
        "unused-memory": f"Unused memory of {size} byte(s)",
        "unpaired-flag": "Unpaired set_flag instructions detected",
        "deadlock": "Sync error detected. kernel locked up at",
    }.get(finding.kind, " ".join(finding.message.split()))
    if finding.kind == "leak":
        yield f"Direct leak of {size} byte(s)"
    if "event" in facts:
        yield f"from PIPE_{facts['event'].replace('_', ' to PIPE_')} in {kernel}"
    elif "space" in facts:
        yield f"at {address:#x} on {facts['space']} in {kernel}"
    for kind, numbers in blocks.items():
        yield f"in block {kind}({','.join(spans(numbers))}) on device 0"
    for place in finding.locations[:1]:
        yield f"code in {_PC}"
        yield from _frames(place)


def _frames(place: Location) -> Iterator[str]:
    lines = [(frame.file, frame.line) for frame in place.stack] or [(place.file, place.line)]
    return (f"#{depth} {file}:{line}:0" for depth, (file, line) in enumerate(lines))
