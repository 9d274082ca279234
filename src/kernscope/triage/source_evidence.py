"""Rules a kernel's own bindings in or out as the cause of a fault on a core."""

from collections.abc import Sequence
from pathlib import Path

from kernscope.errors import KernscopeError
from kernscope.footprint import footprint
from kernscope.report import Finding, Report
from kernscope.toolchain import BuildOptions
from kernscope.triage.conclusion import Conclusion

_EXPLAINED_BY_BINDINGS = (
    "local-out-of-bounds",
    "misaligned-access",
    "kernel-fault",
    "wild-jump",
    "illegal-instruction",
)
_LEFT = (
    "what is left: a run-time valid shape or a GM shape larger than its tile, which `kernscope run` finds; "
    "or the core ran other code than this kernel, so compare the fault's pc with the kernel's size (`--binary`)"
)


def weigh_sources(conclusion: Conclusion | None, sources: Sequence[Path], options: BuildOptions) -> list[Finding]:
    """Adds what the footprints show to the conclusion, and returns why any source could not be analysed."""
    problems = []
    for source in sources:
        try:
            report = footprint(source, options)
        except KernscopeError as error:
            problems.append(error.finding)
            continue
        if conclusion and conclusion.kind in _EXPLAINED_BY_BINDINGS:
            _add(conclusion, source, report)
        elif conclusion:
            conclusion.notes.append(f"the footprint of {source.name} has no bearing on this kind of failure")
    return problems


def _add(conclusion: Conclusion, source: Path, report: Report) -> None:
    verdict = report.result["verdict"]
    faults = [finding for finding in report.findings if finding.severity == "error"]
    if conclusion.facts.get("footprint") != "overflows":
        conclusion.facts["footprint"] = verdict
    if faults:
        conclusion.sources += faults[0].locations
        conclusion.notes.append(f"{source.name} has a fault of its own: {faults[0].message}")
        conclusion.help = faults[0].help
    elif verdict == "fits":
        peaks = [f"{name} {each['peak']} of {each['capacity']}" for name, each in report.result["buffers"].items()]
        conclusion.notes += [f"the bindings of {source.name} are cleared for every input: {', '.join(peaks)}", _LEFT]
    else:
        conclusion.sources += report.findings[0].locations
        conclusion.notes.append(f"the bindings of {source.name} are not cleared: {report.findings[0].message}")
