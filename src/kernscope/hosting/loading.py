"""Running host code. Beyond its first sources, a file is compiled only once the run shows that it is needed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from kernscope.errors import KernscopeError, UnsupportedError
from kernscope.hosting.atvoss import find_atvoss
from kernscope.hosting.building import HostBuild
from kernscope.hosting.definition import Record
from kernscope.hosting.layout import further_sources, include_folders
from kernscope.hosting.linking import defines, demangled
from kernscope.hosting.process import HostProcess, Unresolved
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.diagnostics import WITHOUT_ATVOSS


class HostCode:
    def __init__(self, folder: Path, sources: Sequence[Path], options: BuildOptions) -> None:
        self._folder = folder
        folders = (*options.include_dirs, *include_folders(folder))
        self.build = HostBuild(replace(options, include_dirs=folders), find_atvoss(folder, options))
        self.build.add(sources)
        self.on_compiled: Callable[[Iterable[Path]], None] = lambda _: None
        """Is given the files that went into it, whenever there are more."""
        self._process: HostProcess | None = None

    def close(self) -> None:
        if self._process:
            self._process.close()

    def described(self) -> Record:
        return self._ask(lambda process: process.described)

    def tile(self, request: str) -> Record:
        return self._ask(lambda process: process.tile(request))

    def add_registrations(self, operator: str, *, has_tiling: bool) -> list[Path]:
        """Adds the files elsewhere that register something for the operator, since nothing calls into those."""
        registers = re.compile(rf'^\s*(?:\w*REG\w*|IMPL_OP(?:_OPTILING)?)\s*\(\s*"?{operator}\b', re.MULTILINE)
        files = [
            file
            for file, for_this_chip in self._further_sources().items()
            if (for_this_chip and registers.search(text_of(file)))
            or (not has_tiling and re.search(rf"IMPL_OP_OPTILING\s*\(\s*{operator}\s*\)", text_of(file)))
        ]
        files = [file for file in files if file not in self.build.objects]
        if files:
            self.build.add(files)
            self.close()
        return files

    def _ask(self, question: Callable[[HostProcess], Record]) -> Record:
        while True:
            try:
                if not self._process or not self._process.usable:
                    self._process = HostProcess(self.build.program(), self.build.options.chip)
                return question(self._process)
            except Unresolved as missing:
                self._provide(missing)
                self.on_compiled(self.build.included)

    def _provide(self, missing: Unresolved) -> None:
        name = demangled(missing.symbol)
        definition = _definition_of(name)
        used = f"the operator's host code uses `{name.partition('(')[0]}`"
        failures = []
        for file in self._further_sources():
            if file in self.build.objects or not definition.search(text_of(file)):
                continue
            compiled = self.build.attempt(file)
            if isinstance(compiled, KernscopeError):
                failures.append(compiled)
            elif defines(compiled, missing.symbol):
                if re.search(r"\bdlopen\s*\(", text_of(file)):  # without the library it would go on, and tile otherwise
                    raise UnsupportedError(
                        f"{used}, which loads a library of the toolkit that is not modelled",
                        locations=missing.finding.locations,
                    ) from None
                self.build.objects[file] = compiled
                return
        if failures:
            finding = replace(
                failures[0].finding, notes=[*failures[0].finding.notes, f"{used}, which that file defines"]
            )
            error = type(failures[0])(finding.message)
            error.finding = finding
            raise error from None
        if (atvoss := self.build.atvoss) and not atvoss.has_sources and "Ops::Base::" in name:
            message = f"{used}, and {atvoss.root} has the headers of atvoss without its tiling's sources"
            raise UnsupportedError(message, locations=missing.finding.locations, help=WITHOUT_ATVOSS) from None
        advice = "if a sibling operator defines it, name that one under DEPENDENCIES in CMakeLists.txt"
        message = f"{used}, which is neither among its sources nor modelled"
        raise UnsupportedError(message, locations=missing.finding.locations, help=advice) from None

    def _further_sources(self) -> dict[Path, bool]:
        return further_sources(self._folder, self.build.included, self.build.options.chip)


def text_of(file: Path) -> str:
    return file.read_text(errors="replace")


def _definition_of(name: str) -> re.Pattern[str]:
    """Matches the files that are worth compiling. Their symbols decide."""
    while "<" in name and (shorter := re.sub(r"<[^<>]*>", "", name)) != name:
        name = shorter
    words = re.findall(r"\w+", name.partition("(")[0])
    if re.match(r"(vtable|typeinfo|VTT) for ", name):
        return re.compile(rf"\b{words[-1]}(<[^<>]*>)?::~?\w+\s*\(")
    scope = words[-2] if len(words) > 1 else ""
    function, variable = r"\((?:[^;{}()]|\([^()]*\))*+\)[\w\s]*[{:]", r"(?:\[[^\]]*\]\s*)*[={;(]"
    ending = function if "(" in name else variable
    unscoped = rf"(?<!::)\b{words[-1]}\s*{ending}"
    in_class = rf"\b{scope}(?:<[^<>]*>)?::~?{words[-1]}\b"
    return re.compile(f"{in_class}|{unscoped}")
