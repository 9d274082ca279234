"""What a kernel prints on the virtual NPU."""

import json
import re
from pathlib import Path

import pytest
from support import kernscope, kinds, line_of, message_of, places, report_of

from kernscope.dumps import read_dump
from kernscope.toolchain import BuildOptions, build_program

SOURCE = Path(__file__).parent / "samples" / "printing.asc"


@pytest.fixture(scope="module")
def program():
    return build_program([SOURCE], BuildOptions(defines=("ASCENDC_TIME_STAMP_ON",)))


def test_text_is_grouped_by_core_between_the_hosts_lines(program):
    report = report_of("run", program, "--", "text")
    assert report["findings"] == []
    assert [line for line in report["stdout"].splitlines() if "70000" not in line] == [
        "host  1.00",
        *("[AIV Block 0/2] plain", "[AIV Block 0/2] 0 7 ff 0.250000 1.500000 word", "[AIV Block 0/2] 1%"),
        *("[AIV Block 1/2] plain", "[AIV Block 1/2] -1 7 ff 0.250000 1.500000 word", "[AIV Block 1/2] 1%"),
        "host again",
    ]
    assert report["stdout"].count("70000") == 2


def test_the_oldest_layout_counts_down_its_budget(program):
    lines = report_of("run", program, "--cann", "8.0", "--", "checkpoint")["stdout"].splitlines()
    left = (1 << 20) - 32 - 32 - 64  # two headers and the values
    assert lines[1:4] == [
        f"DumpHead: block_id=0, total_block_num=2, block_remain_len={left}, block_initial_space=1048576, "
        "magic=5aa5bccd",
        "DumpTensor: desc=5, addr=40, data_type=DT_FLOAT16, position=UB",
        str(list(range(32, 64))),
    ]


@pytest.mark.parametrize("cann", ["8.0", "8.1", "8.5", "9.0"])
def test_both_forms_read_back(program, tmp_path, cann):
    report = report_of("run", program, "--cann", cann, "--dump-dir", tmp_path / "dumps", "--", "checkpoint")
    (tmp_path / "out.txt").write_text(report["stdout"])
    for path in (tmp_path / "out.txt", *report["result"]["dumps"]):
        found = [(tensor.block, tensor.desc, tensor.array.tolist()) for tensor in read_dump(path).tensors]
        assert found == [(0, 5, list(range(32, 64))), (1, 5, list(range(160, 192)))]
    assert len(report["result"]["dumps"]) == 1


def test_shapes_spaces_and_undefined_elements(program):
    report = report_of("run", program, "--", "tensors", "cube")
    for part in ("[[0.000000,1.000000],\n[2.000000,3.000000]]", "15.000000, ?, ?]", "[0, 15360]"):
        assert part in report["stdout"]
    assert set(re.findall(r"position=(\w+)", report["stdout"])) == {"UB", "GM", "L1", "L0C"}
    assert places(report) == [("bad-argument", line_of(SOURCE, "// in L0A"))]


def test_dumping_can_be_compiled_out():
    assert kernscope("run", SOURCE, "-DASCENDC_DUMP=0", "--", "tensors").stdout == "host  1.00\nhost again\n"


@pytest.mark.parametrize(
    ("case", "cann", "expected"),
    [
        ("formats", "9.0", dict.fromkeys(["precision", "float as integer", "too few"], "bad-argument")),
        ("ring", "9.0", {"larger than the ring": "dump-overflow"}),
        ("ring", "8.0", {}),
        ("budget", "8.0", {"over the budget": "dump-overflow"}),
        ("ragged", "8.0", {"ragged length": "bad-argument", "ragged offset": "misaligned-access"}),
        ("ragged", "9.0", {}),
        ("hidden", "9.0", {"the reader": "pipe-race"}),
        ("ordered", "9.0", {}),
        ("assert", "9.0", {"plain assert": "kernel-assert"}),
        ("worded", "9.0", {"worded assert": "kernel-assert"}),
        ("logged", "9.0", {"logged assert": "kernel-assert"}),
    ],
)
def test_what_a_board_hides(program, case, cann, expected):
    report = report_of("run", program, "--cann", cann, "--", case)
    assert places(report) == [(kind, line_of(SOURCE, f"// {mark}")) for mark, kind in expected.items()]


def test_dumps_outside_their_tensor(program):
    found = places(report_of("run", program, "--", "outside"))
    for mark in ("past the buffer", "offset past the size", "past the stated size", "enormous"):
        assert ("out-of-bounds", line_of(SOURCE, f"// {mark}")) in found


def test_a_race_is_only_a_warning_while_a_dump_hides_it(program):
    severities = [report_of("run", program, "--", case)["findings"][0]["severity"] for case in ("hidden", "exposed")]
    assert severities == ["warning", "error"]


def test_output_survives_a_stopped_run(program):
    assert "[AIV Block 0/2] before" in report_of("run", program, "--", "deadlock")["stdout"]
    assert "Assertion `block < 1' block 1 is too far" in report_of("run", program, "--", "worded")["stdout"]


def test_the_programs_configuration_sets_the_ring(program, tmp_path):
    (tmp_path / "acl.json").write_text(json.dumps({"simd_printf_fifo_size_per_core": 1 << 20}))
    assert kinds(report_of("run", program, "--", "ring", cwd=tmp_path)) == []
    (tmp_path / "acl.json").write_text("{")
    assert "acl.json" in message_of("run", program, "--", "ring", cwd=tmp_path)
