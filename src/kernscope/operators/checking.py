"""Compiles kernels, each instance that they declare, and runs nothing."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from pathlib import Path

from kernscope.errors import CompileError, InputError, KernscopeError, MissingToolError
from kernscope.hosting.host import SeveralOperators
from kernscope.hosting.layout import host_sources
from kernscope.hosting.tiling_structs import TilingStructs
from kernscope.launching.project import Project
from kernscope.operators.operator import Operator
from kernscope.report import Finding, Location, Report
from kernscope.report.source import shown_path
from kernscope.toolchain import BuildOptions

Progress = Callable[[int, int], None]
"""Takes the builds that are done, and those that are known so far."""

_SOURCE_SUFFIXES = (".asc", ".cpp", ".cc", ".cce")
_KERNEL_MARK = re.compile(rb"\b__global__\b|\bkernel_entry\b")
_MOST_KEYS_LISTED = 8


@dataclass(frozen=True)
class _Build:
    source: Path
    """A source file, or an operator's folder."""
    options: BuildOptions
    op_host: Sequence[Path] | TilingStructs
    entry: str | None = None
    project: Project | None = None
    """None for a kernel's first build, which finds the others."""
    key: int | None = None


@dataclass
class _Outcome:
    build: _Build
    further: list[_Build] = field(default_factory=list)
    error: KernscopeError | None = None
    warnings: list[Finding] = field(default_factory=list)


def check_kernels(
    paths: Sequence[Path], entry: str | None, options: BuildOptions, op_host: Sequence[Path], progress: Progress
) -> Report:
    """A path is a source file, or a folder to search for those with a kernel."""
    sources = list(dict.fromkeys(source for path in paths for source in _sources_in(path)))
    if not entry and not any(define.startswith("DTYPE_") for define in options.defines):
        sources = list(dict.fromkeys(_operator_of(source, options.chip) or source for source in sources))
    outcomes: list[_Outcome] = []
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))

    def start(builds: Sequence[_Build]) -> set[Future[_Outcome]]:
        return {pool.submit(_attempt, build) for build in builds}

    try:
        pending = start([_Build(source, options, op_host, entry) for source in sources])
        while pending:
            progress(len(outcomes), len(outcomes) + len(pending))
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            for future in done:
                outcomes.append(future.result())
                pending |= start(outcomes[-1].further)
    finally:
        pool.shutdown(cancel_futures=True)
    return _report(sources, outcomes)


def _sources_in(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        path.stat()  # a missing file is an error of the command, not of one build
        yield path
        return
    candidates = (file for file in sorted(path.rglob("*")) if file.suffix in _SOURCE_SUFFIXES and file.is_file())
    found = [file for file in candidates if file.parent.name == "op_kernel" or _KERNEL_MARK.search(file.read_bytes())]
    if not found:
        raise InputError(f"{path}: the folder holds no source file with a kernel")
    yield from found


def _operator_of(source: Path, chip: str | None) -> Path | None:
    folder = next((parent.parent for parent in source.absolute().parents if parent.name == "op_kernel"), None)
    return folder if folder and any(b"OP_ADD" in file.read_bytes() for file in host_sources(folder, chip)) else None


def _check_host_code(outcome: _Outcome) -> None:
    """It leads to a build for each combination of types, or for each operator where the folder defines several."""
    build = outcome.build
    try:
        operator = Operator(build.source, build.options, name=build.entry)
    except SeveralOperators as several:
        outcome.further += [replace(build, entry=name) for name in several.types]
        return
    operator.close()
    for options in dict.fromkeys(map(operator.build_for, operator.definition.combinations)):
        outcome.further.append(_Build(operator.source, options, operator.host.structs, operator.definition.kernel_name))
    for file, failure in operator.host.code.build.failures.items():
        note = (
            f"the tiling does without {file.name}; if the vendor's compiler takes it, our framework headers fall short"
        )
        outcome.warnings.append(replace(failure.finding, severity="warning", notes=[*failure.finding.notes, note]))


def _attempt(build: _Build) -> _Outcome:
    outcome = _Outcome(build)
    try:
        if build.source.is_dir():
            _check_host_code(outcome)
            return outcome
        if build.project and build.key is not None:
            build.project.compile(build.key)
            return outcome
        project = Project([build.source], build.entry, build.options, build.op_host, any_entry=True)
        if build.entry is None:  # the first kernel's build covers all others but the templates
            templates = dict.fromkeys(kernel.name for kernel in project.kernels if kernel.template_parameters)
            outcome.further += [replace(build, entry=name) for name in templates if name != project.entry.kernel.name]
        try:
            project.compile_first()
        finally:
            outcome.further += [replace(build, project=project, key=key) for key in project.declared_keys()[1:]]
    except MissingToolError:
        raise
    except KernscopeError as error:
        outcome.error = error
    return outcome


def _report(sources: Sequence[Path], outcomes: list[_Outcome]) -> Report:
    """One mistake is one finding, however many instances have it."""
    outcomes.sort(key=lambda outcome: (outcome.build.source, outcome.build.key or 0))
    findings: dict[tuple[Path, str, Location], Finding] = {}
    keys: dict[tuple[Path, str, Location], dict[str, None]] = {}
    for outcome in outcomes:
        if error := outcome.error:
            finding = error.finding
            finding.locations = finding.locations or [Location(shown_path(str(outcome.build.source)), 0)]
            identity = (outcome.build.source, finding.kind, finding.locations[0])
            findings.setdefault(identity, finding).facts["source"] = str(outcome.build.source)
            keys.setdefault(identity, {}).update({} if outcome.build.key is None else {str(outcome.build.key): None})
            if types := [define for define in outcome.build.options.defines if define.startswith("DTYPE_")]:
                finding.notes.append(f"with {', '.join(types)}")
    for identity, listed in keys.items():
        more = " and more" if len(listed) > _MOST_KEYS_LISTED else ""
        findings[identity].notes += (
            [f"with the tiling key {', '.join(list(listed)[:_MOST_KEYS_LISTED])}{more}"] if listed else []
        )
    errors = [outcome.error for outcome in outcomes if outcome.error]
    result = {"sources": len(sources), "builds": len(outcomes), "failed": len(errors)}
    warnings = {(each.message, *each.locations): each for outcome in outcomes for each in outcome.warnings}
    complete = all(isinstance(error, CompileError) for error in errors)
    return Report("check", [*findings.values(), *warnings.values()], result, complete)
