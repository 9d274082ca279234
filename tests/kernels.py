"""Files of faulty kernels and their fixed twins, written with include/twins.h.

    // expect: pipe-race               the one finding of the faulty twin; add "warning" if it is no error
    // says: MTE2_V                    words of its message, notes or help (optional, repeatable)
    TWINS(missing_flag, 1) {
      DataCopy(...);                   // <- and here     a line that it must name too
      if (!faulty) order<HardEvent::MTE2_V>();
      Add(...);                        // <- here         its first location

A test module needs only `test_faulty, test_fixed = twin_tests(FOLDER)`.
"""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
from support import ROOT, report_of

from kernscope.toolchain import BuildOptions, build_program

INCLUDE = ROOT / "tests" / "include"
SMALL_TOOLKIT = ROOT / "tests" / "toolkit" / "small_toolkit"
STEP_LIMIT = 20_000_000  # an endless poll takes most of a minute to reach the default
_NAME = re.compile(r"^(?:(?:HOST_|THREAD_)?TWINS\(|TWINS_ON\(\w+(?:\(.*?\))?, )(\w+)", re.MULTILINE)


@dataclass
class Twin:
    source: Path
    name: str
    kind: str
    severity: str
    says: list[str]
    guilty: list[int]
    named: list[int]


def twins_in(source):
    line = source.read_text().split("// expect: ")[0].count("\n") + 1
    for text in source.read_text().split("// expect: ")[1:]:
        lines = list(enumerate(text.splitlines(), line))
        kind, severity, *_ = [*lines[0][1].split(), "error"]
        guilty, named = ([n for n, code in lines if code.endswith(mark)] for mark in ("// <- here", "// <- and here"))
        yield Twin(source, _NAME.search(text)[1], kind, severity, re.findall("// says: (.*)", text), guilty, named)
        line += text.count("\n")


@cache
def program_of(source):
    auto_sync = "// auto-sync: off" not in source.read_text()
    toolkit = SMALL_TOOLKIT if "// toolkit: small_toolkit" in source.read_text() else None
    chip = "950" if "// chip: 950" in source.read_text() else None
    options = BuildOptions(include_dirs=(INCLUDE,), chip=chip, auto_sync=auto_sync, cann_path=toolkit)
    return build_program([source], options)


def twin_tests(folder):
    sources = sorted(folder.glob("*.asc"))
    twins = [twin for source in sources for twin in twins_in(source)]

    @pytest.mark.parametrize("twin", twins, ids=lambda twin: twin.name)
    def test_faulty(twin):
        report = report_of("run", "--step-limit", STEP_LIMIT, program_of(twin.source), "--", twin.name)
        shown = [(each["message"], [place["line"] for place in each["locations"]]) for each in report["findings"]]
        found = [(finding["kind"], finding["severity"]) for finding in report["findings"]]
        assert found == [(twin.kind, twin.severity)], shown
        finding = report["findings"][0]
        lines = [place["line"] if Path(place["file"]).name == twin.source.name else 0 for place in finding["locations"]]
        assert lines[0] in twin.guilty, shown
        assert {*twin.guilty, *twin.named} <= set(lines), shown
        for words in twin.says:
            assert words in " ".join([finding["message"], *finding["notes"], finding["help"]])

    @pytest.mark.parametrize("seed", [0, 1, 2])
    @pytest.mark.parametrize("source", sources, ids=lambda source: source.stem)
    def test_fixed(source, seed):
        report = report_of("run", "--seed", seed, program_of(source))
        assert report["findings"] == []
        assert report["result"]["exit_code"] == 0

    return test_faulty, test_fixed
