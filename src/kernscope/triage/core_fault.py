"""What a core's record means beside the rest of the run: trap or timeout, whose code ran, whether it is real."""

import re
from dataclasses import replace
from typing import Any

from kernscope.triage.conclusion import Conclusion
from kernscope.triage.events import Event, Weight
from kernscope.triage.timeline import Timeline, seconds_between

_EXECUTOR = re.compile(r"aicore_kernel(?:_\d+)?(?:_mix_ai[cv])?")
_LARGER_THAN_ANY_KERNEL = 64 << 20
_TRAP_CODES = {"0x26", "0x27", "0x31", "0x32", "507015", "507016", "507035", "507036"}
_NO_SUB_ERROR = 4
_SETTLE = (
    "Collect the host's `Callable code` lines (ASCEND_GLOBAL_LOG_LEVEL=1): a pc inside one of their ranges belongs to "
    "that kernel. Or run `kernscope footprint` on the kernel: if its tiles fit for every input, the address is not "
    "its own."
)


def reweigh(event: Event, timeline: Timeline) -> Event:
    """The record as the rest of the run shows it."""
    if _watchdog_before(event, timeline):
        message = f"the state in which the watchdog reaped a core: {event.meaning.message}"
        return replace(event, meaning=replace(event.meaning, weight=Weight.FALLOUT, message=message))
    if event.facts.get("error_bits") != [] and not event.facts.get("trapped"):
        # Words without bits still say how the core failed, unless the decoded record is there too.
        decoded = timeline.related(event, lambda other: other.facts.get("error_bits") and "core" in other.facts)
        weight = Weight.SYMPTOM if decoded and "core" not in event.facts else Weight.CAUSE
        return replace(event, meaning=replace(event.meaning, weight=weight))
    return replace(event, meaning=replace(event.meaning, **_trap_or_timeout(event, timeline)))


def _watchdog_before(event: Event, timeline: Timeline) -> bool:
    """A real fault can also end in the watchdog, but comes a whole timeout before it."""
    for watchdog in timeline.of_rule("watchdog"):
        devices = {one.facts.get("device") for one in (watchdog, event)} - {None}
        comparable = watchdog.file == event.file or seconds_between(watchdog, event) is not None
        if comparable and len(devices) < 2 and watchdog.order < event.order:
            return True
    return False


def _trap_or_timeout(event: Event, timeline: Timeline) -> dict[str, Any]:
    """With no bit set the record says only "timeout or trap"; the task's result says which."""
    trap = {"message": "a kernel trapped, and no assertion's text says why"}
    if event.facts.get("trapped"):
        return trap
    for witness in timeline.related(event, lambda other: other.meaning.kind == "kernel-timeout" or _is_trap(other)):
        if _is_trap(witness):
            return trap
        return {"kind": "kernel-timeout", "message": "a kernel ran past its time limit"}
    if event.facts.get("sub_error", _NO_SUB_ERROR) < _NO_SUB_ERROR:
        return trap
    unsettled = {"facts": event.meaning.facts | {"unsettled": True}}
    if "sub_error" in event.facts:
        return unsettled | {
            "kind": "kernel-timeout",
            "message": "a core stopped with no error bit and no sign of a trap",
        }
    return unsettled


def _is_trap(event: Event) -> bool:
    return bool({event.facts.get("task_code"), event.facts.get("error_code")} & _TRAP_CODES)


def refine(conclusion: Conclusion, timeline: Timeline, binary_size: int | None) -> None:
    """Add what the pc, the binary's size and the detectors say about a record that decides."""
    event = conclusion.event
    if event.meaning.facts.get("unsettled"):
        other = "kernel-fault" if conclusion.kind == "kernel-timeout" else "kernel-timeout"
        message = "the kernel trapped" if other == "kernel-fault" else "the kernel ran past its time limit"
        step = "Find `retCode=` after the record: 0x25 and 0x30 are timeouts, 0x26 and 0x31 are traps."
        conclusion.allow(other, message, step)
    elif event.facts.get("error_bits") and "pc" in event.facts and conclusion.kind != "hardware-fault":
        _place_pc(conclusion, timeline, binary_size)
    earlier = [one for one in timeline.errors if one.weight is Weight.DETECTOR and one.order < event.order]
    if earlier:
        step = "Compare the device log's clock with the host's: a real fault comes before every timeout."
        message = "a wait ran out before the record was written, so the record may show a core that was reaped"
        conclusion.alternatives.append(Conclusion(earlier[0], "stall", message, step))


def _place_pc(conclusion: Conclusion, timeline: Timeline, binary_size: int | None) -> None:
    facts, event = conclusion.facts, conclusion.event
    sizes = timeline.related(event, lambda other: "bin_size" in other.facts)
    sizes = [
        size for size in sizes if size.facts.get("kernel") in (None, facts.get("kernel", size.facts.get("kernel")))
    ]
    if sizes:
        binary_size = sizes[0].facts["bin_size"]
        conclusion.evidence.append((sizes[0], f"the binary has {binary_size} bytes"))
        facts |= {"kernel": sizes[0].facts["kernel"]} if "kernel" in sizes[0].facts else {}
    if binary_size:
        facts["bin_size"] = binary_size
    executor = facts["executor"] = bool(_EXECUTOR.fullmatch(str(facts.get("kernel"))))
    named = "the dispatch executor" if executor else "the kernel"
    pc, offset = int(facts["pc"], 16), facts["pc_offset"]
    ranges = timeline.related(event, lambda other: other.rule == "callable-code")
    for code in reversed([code for code in ranges if code.order < event.order] or ranges):
        if (begin := int(code.facts["begin"], 16)) <= pc < int(code.facts["end"], 16):
            facts |= {"pc_in": "callable", "func_id": code.facts["func_id"], "callable_offset": pc - begin}
            conclusion.evidence.append((code, "the pc lies in this range"))
            conclusion.notes.append(
                f"the pc is {pc - begin:#x} into func_id {facts['func_id']}, so the fault is its own"
            )
            return
    if abs(offset) < (binary_size or _LARGER_THAN_ANY_KERNEL):
        facts["pc_in"] = "binary" if binary_size else "unknown"
        conclusion.notes.append(
            f"the pc is {offset:#x} from the entry of {named}" + (", inside its binary" if binary_size else "")
        )
        return
    facts["pc_in"] = "outside"
    if conclusion.kind == "wild-jump":
        return
    if not executor and not binary_size:
        message = f"the pc is {offset:#x} from the entry, too far for one kernel, so the core may have run other code"
        conclusion.allow(
            "wild-jump", message, "Run again under `kernscope capture`, which has the kernel and binSize logged."
        )
        return
    conclusion.notes.append(f"what the core did there: {conclusion.message}")
    if ranges and not timeline.dropped["callable-code", Weight.CONTEXT]:
        conclusion.notes.append(f"the pc is in none of the {len(ranges)} logged `Callable code` ranges")
    elif executor:
        conclusion.allow(
            conclusion.kind, f"the executor called a proper kernel, in which {conclusion.message}", _SETTLE
        )
    conclusion.kind = "wild-jump"
    conclusion.message = f"the record names {named}, but the pc is {offset:#x} from its entry, outside its binary"
