"""The calls whose effect is no array of numbers. Each case asserts what it expects, and must be clean."""

import re
from pathlib import Path

import pytest
from kernels import program_of
from support import report_of

CASES = [
    (source, name)
    for source in sorted(Path(__file__).parent.glob("*.asc"))
    for name in re.findall(r"^(?:HOST_)?TWINS(?:_ON\(.*?, |\()([a-z]\w+)", source.read_text(), re.MULTILINE)
]


@pytest.mark.parametrize(("source", "name"), CASES, ids=[name for _, name in CASES])
def test_case(source, name):
    report = report_of("run", "--disable", "no-launch", program_of(source), "--", name)
    assert report["findings"] == [], report["stderr"]
