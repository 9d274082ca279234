import pytest
from support import EXAMPLES, kernscope, line_of, places, report_of

from kernscope.simulation import RunOptions, run_program
from kernscope.toolchain import BuildOptions, build_program

SOURCES = sorted([*EXAMPLES.glob("*.asc"), *EXAMPLES.glob("*.cpp"), *EXAMPLES.glob("ascend950/*.asc")])
CORRECT = [source for source in SOURCES if "int main(" in source.read_text()]
BUGS = {
    "missing_flag.asc": ("pipe-race", "Muls("),
    "skipped_barrier.asc": ("deadlock", "SyncAll("),
    "stale_tail.asc": ("uninitialized-read", "ReduceSum("),
}


@pytest.mark.parametrize("source", CORRECT, ids=lambda source: str(source.relative_to(EXAMPLES)))
def test_no_alarm_under_any_schedule_or_fill(source, capfd):
    chip = "950" if source.parent.name == "ascend950" else None
    program = build_program([source], BuildOptions(chip=chip))
    for seed in range(20):
        report = run_program(program, options=RunOptions(chip=chip, seed=seed, fill=0xFF * (seed % 2)))
        assert report.findings == [], str(report)
        assert report.result["launches"] == 1
        assert capfd.readouterr().out.endswith("values are right\n")


@pytest.mark.parametrize("source", sorted(EXAMPLES.glob("bugs/*")), ids=lambda source: source.name)
def test_each_bug_is_found_the_same_way_twice(source):
    kind, code = BUGS[source.name]
    first, second = (report_of("run", source, "--seed", 7) for _ in range(2))
    assert places(first) == [(kind, line_of(source, code))]
    assert first["findings"] == second["findings"]


def test_the_fill_shows_in_a_result_that_rests_on_undefined_bytes():
    outputs = [kernscope("run", EXAMPLES / "bugs/stale_tail.asc", "--fill", fill).stdout for fill in (0, 255)]
    assert outputs == ["all 4 values are right\n", "4 of 4 values are wrong\n"]
