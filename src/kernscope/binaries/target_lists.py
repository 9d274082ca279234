"""The targets of one build, taken together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kernscope.binaries.processors import FEATURES, processor_named
from kernscope.binaries.products import processor_of_product
from kernscope.binaries.target_id import TargetCheck, TargetId, check_target
from kernscope.errors import UsageError
from kernscope.report import Finding, Report

_OPTION = re.compile(r"(?:--offload-arch|(?:-D)?[A-Z_]+(?::STRING)?)=")


def check_targets(ids: Iterable[str]) -> Report:
    """Judge the target IDs of one build. Each string is an ID or a list such as "gfx906;gfx90a:xnack+"."""
    checks = [check_target(text) for listed in ids for text in _split(listed)]
    if not checks:
        raise UsageError("no target ID was given", help="for example: kernscope target gfx90a:xnack-")
    targets = [TargetId.read(check.canonical) for check in checks if check.canonical]
    findings = [_invalid(check) for check in dict.fromkeys(checks) if not check.valid]
    findings += _conflicts(targets)
    repaired = [TargetId.read(text) for check in checks if (text := check.canonical or check.suggestion)]
    result = {
        "targets": [_row(check) for check in checks],
        "amdgpu_targets": ";".join(buildable(repaired)) if len(repaired) == len(checks) else None,
    }
    return Report("target", findings, result)


def buildable(targets: Iterable[TargetId]) -> list[str]:
    """A list that clang accepts and that covers all of `targets`: a feature that only some state is dropped."""
    ids = []
    for processor, group in _by_processor(targets).items():
        shared = [name for name in FEATURES if all(name in target.features for target in group)]
        ids += [str(TargetId(processor, {name: target.features[name] for name in shared})) for target in group]
    return list(dict.fromkeys(ids))


def _split(listed: str) -> list[str]:
    if processor_of_product(listed):
        return [listed]
    return [text for text in re.split(r"""[;,\s"']+""", _OPTION.sub(" ", listed)) if text]


def _by_processor(targets: Iterable[TargetId]) -> dict[str, list[TargetId]]:
    groups = defaultdict(list)
    for target in targets:
        groups[target.processor].append(target)
    return groups


def _row(check: TargetCheck) -> dict[str, object]:
    processor = processor_named(TargetId.read(check.canonical or "").processor)
    generic = f"needs -mcode-object-version=6; runs on {', '.join(processor.covers)}" if processor.covers else ""
    return {
        "id": check.id,
        "valid": check.valid,
        "canonical": check.canonical,
        "remark": check.explanation or "; ".join(filter(None, [generic, processor.caveat])),
    }


def _invalid(check: TargetCheck) -> Finding:
    facts = {"target": check.id, "suggestion": check.suggestion or None}
    return Finding("invalid-target-id", "error", f"`{check.id}` is invalid: {check.explanation}", facts=facts)


def _conflicts(targets: list[TargetId]) -> Iterator[Finding]:
    for processor, group in _by_processor(targets).items():
        for name in FEATURES:
            stating = [target for target in group if name in target.features]
            silent = [target for target in group if name not in target.features]
            if stating and silent:
                yield Finding(
                    "invalid-target-id",
                    "error",
                    f"`{silent[0]}` and `{stating[0]}` cannot be in one build: "
                    f"{name} must be stated in every ID of {processor} or in none",
                    facts={"target": str(stating[0]), "suggestion": ";".join(buildable(group))},
                    help=f"use {';'.join(buildable(group))}, which covers both",
                )
                break
