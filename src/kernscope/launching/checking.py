"""Compiles kernels, each instance that they declare, and runs nothing."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from kernscope.errors import CompileError, InputError, KernscopeError, MissingToolError
from kernscope.launching.project import Project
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
    entry: str | None = None
    project: Project | None = None
    """None for a kernel's first build, which finds the others."""
    key: int | None = None


@dataclass
class _Outcome:
    build: _Build
    further: list[_Build] = field(default_factory=list)
    error: KernscopeError | None = None


def check_kernels(
    paths: Sequence[Path], entry: str | None, options: BuildOptions, op_host: Sequence[Path], progress: Progress
) -> Report:
    """A path is a source file, or a folder to search for those with a kernel."""
    sources = list(dict.fromkeys(source for path in paths for source in _sources_in(path)))
    outcomes: list[_Outcome] = []
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))

    def start(builds: Sequence[_Build]) -> set[Future[_Outcome]]:
        return {pool.submit(_attempt, build, options, op_host) for build in builds}

    try:
        pending = start([_Build(source, entry) for source in sources])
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


def _attempt(build: _Build, options: BuildOptions, op_host: Sequence[Path]) -> _Outcome:
    outcome = _Outcome(build)
    try:
        if build.project and build.key is not None:
            build.project.compile(build.key)
            return outcome
        project = Project([build.source], build.entry, options, op_host, any_entry=True)
        if build.entry is None:  # the first kernel's build covers all others but the templates
            templates = dict.fromkeys(kernel.name for kernel in project.kernels if kernel.template_parameters)
            outcome.further += [_Build(build.source, name) for name in templates if name != project.entry.kernel.name]
        try:
            project.compile_first()
        finally:
            outcome.further += [_Build(build.source, build.entry, project, key) for key in project.declared_keys()[1:]]
    except MissingToolError:
        raise
    except KernscopeError as error:
        outcome.error = error
    return outcome


def _report(sources: Sequence[Path], outcomes: list[_Outcome]) -> Report:
    """One mistake is one finding, however many instances have it."""
    outcomes.sort(key=lambda outcome: (sources.index(outcome.build.source), outcome.build.key or 0))
    findings: dict[tuple[Path, str, Location], Finding] = {}
    keys: dict[tuple[Path, str, Location], list[str]] = {}
    for outcome in outcomes:
        if error := outcome.error:
            finding = error.finding
            finding.locations = finding.locations or [Location(shown_path(str(outcome.build.source)), 0)]
            identity = (outcome.build.source, finding.kind, finding.locations[0])
            findings.setdefault(identity, finding).facts["source"] = str(outcome.build.source)
            keys.setdefault(identity, []).extend([] if outcome.build.key is None else [str(outcome.build.key)])
    for identity, listed in keys.items():
        more = " and more" if len(listed) > _MOST_KEYS_LISTED else ""
        findings[identity].notes += (
            [f"with the tiling key {', '.join(listed[:_MOST_KEYS_LISTED])}{more}"] if listed else []
        )
    errors = [outcome.error for outcome in outcomes if outcome.error]
    result = {"sources": len(sources), "builds": len(outcomes), "failed": len(errors)}
    return Report("check", list(findings.values()), result, all(isinstance(error, CompileError) for error in errors))
