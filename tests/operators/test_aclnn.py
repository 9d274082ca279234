"""The single-operator API, on the example and on probes/calls.cpp."""

import shutil
from pathlib import Path

import pytest
from support import EXAMPLES, kernscope, kinds, line_of, message_of, need, report_of

SCALE_ROWS = EXAMPLES / "scale_rows"
EXAMPLE = (SCALE_ROWS / "test_aclnn.cpp", "--operator", SCALE_ROWS)
PROBES = Path(__file__).with_name("probes")
TILING = "tiling: key 2 on 1 block; rows=1, columns=9000, rowsPerCore=1, tileColumns=9000, alpha=2"


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    program = tmp_path_factory.mktemp("aclnn") / "calls"
    done = kernscope("build", PROBES / "calls.cpp", "--operator", PROBES, "--operator", SCALE_ROWS, "-o", program)
    assert done.returncode == 0, done.stderr
    return lambda case, *options: report_of("run", program, *options, "--", case)


def test_the_example_and_its_bug():
    usual = report_of("run", *EXAMPLE)
    assert (usual["findings"], usual["stdout"]) == ([], "64 x 1024: 0 elements are wrong\n")
    (finding,) = report_of("run", *EXAMPLE, "--", 1, 9000)["findings"]
    assert finding["kind"] == "buffer-overflow"
    assert TILING in finding["notes"]
    assert report_of("run", *EXAMPLE, "-DFIXED", "--", 1, 9000)["findings"] == []


def test_the_debugger_stops_in_the_kernel():
    need("gdb")
    done = kernscope("debug", *EXAMPLE, "--batch", "-ex", "run", "-ex", "print tiling.tileColumns", "--", 1, 9000)
    assert TILING in done.stdout
    assert "= 9000" in done.stdout


@pytest.mark.parametrize(
    ("case", "printed"),
    [
        ("plain", "0 1 2 3 4"),
        ("lists", "130 152 174 196 1033 134 0"),
        ("in_place", "1 3 2 9 2 9 6 9 4"),
        ("two_instances", "4 2 4"),
        ("repeated", "1 2 3 4 5 6 7 8 5 0"),
        ("converted_and_moved", "0 1 9 2 4 7"),
        ("queries", "3354741 234100 0"),
    ],
)
def test_a_right_call(calls, case, printed):
    report = calls(case)
    assert (report["findings"], report["stdout"].strip()) == ([], printed)


def test_printing_and_dumps(calls, tmp_path):
    report = calls("print", "--dump-dir", tmp_path)
    assert "staging 4" in report["stdout"]
    assert "[1, 2, 3, 4]" in report["stdout"]
    assert "77" in kernscope("dump", "show", report["result"]["dumps"][0]).stdout


@pytest.mark.parametrize(
    ("case", "kind", "says", "status"),
    [
        ("null", "bad-argument", "needs `x`, which is a null pointer", "161001"),
        ("type", "bad-argument", "does not take (float32, int32)", "161002"),
        ("shape", "bad-argument", "the mode refuse is not known", "561002"),
        ("key", "bad-argument", "no branch of the kernel takes the tiling key 9", "0"),
        ("tail", "uninitialized-read", "count=3", "0"),
        ("tiling_workspace", "out-of-bounds", "asks for 256 bytes of workspace", "0"),
        ("workspace_size", "bad-argument", "`workspaceSize` is 8", "161002"),
        ("workspace_null", "bad-argument", "`workspace` is null", "161001"),
        ("workspace_memory", "out-of-bounds", "the workspace of `aclnnStage` takes 16777232 bytes", ""),
        ("workspace_shared", "host-race", "different streams", ""),
        ("short_input", "out-of-bounds", "`x` of `aclnnStage` takes 16 bytes, and its memory has only 12", "0"),
        ("short_output", "out-of-bounds", "`y` of `aclnnStage` takes 16 bytes, and its memory has only 12", "0"),
        ("host_pointer", "out-of-bounds", "is not in device memory", "0"),
        ("strides", "bad-argument", "`x` is not contiguous", "0"),
        ("no_wait", "host-race", "may still be writing", "0"),
        ("second_launch", "use-after-free", "an executor serves one launch", "0"),
        ("destroyed", "use-after-free", "`aclTensor` that has been destroyed", "161002"),
        ("list_index", "bad-argument", "no tensor 2 at index 2", "161002"),
        ("member", "bad-free", "destroys its members too", ""),
    ],
)
def test_a_wrong_call(calls, case, kind, says, status):
    report = calls(f"bad_{case}")
    finding = report["findings"][0]
    assert set(kinds(report)) == {kind}
    assert len(report["findings"]) == 1 or case == "tiling_workspace"  # which it writes, and then reads
    assert says in " ".join([finding["message"], *finding["notes"], finding["help"]])
    assert report["stdout"].partition(" ")[0] == status


@pytest.mark.parametrize(
    ("case", "kind", "text"), [("shape", "bad-argument", "OP_LOGE"), ("host_code", "program-failed", '"crash"')]
)
def test_the_lines_of_the_caller_and_of_the_host_code_are_named(calls, case, kind, text):
    report = calls(f"bad_{case}")
    assert (report["status"], kinds(report)) == ("findings", [kind])
    assert {(Path(each["file"]).name, each["line"]) for each in report["findings"][0]["locations"]} == {
        ("calls.cpp", line_of(PROBES / "calls.cpp", "aclnnStageGetWorkspaceSize")),
        ("probes.cpp", line_of(PROBES / "op_host/probes.cpp", text)),
    }


@pytest.mark.parametrize(("case", "says"), [("by_hand", "load_operator"), ("elsewhere", "ascend310p")])
def test_what_is_left_out_stops_the_run(calls, case, says):
    report = calls(case)
    assert (report["status"], kinds(report)) == ("incomplete", ["unsupported"])
    assert says in report["findings"][0]["help"]


def test_a_kernel_that_does_not_compile(tmp_path):
    kernel = shutil.copytree(SCALE_ROWS, tmp_path / "copy") / "op_kernel/scale_rows.cpp"
    kernel.write_text(kernel.read_text().replace("Muls(y, x,", "Muls(y, mistyped,"))
    report = report_of("run", EXAMPLE[0], "--operator", tmp_path / "copy")
    assert (report["status"], kinds(report)) == ("incomplete", ["compile-error"])
    assert report["findings"][0]["locations"][0]["line"] == line_of(kernel, "mistyped")


def test_a_wrong_command_line(tmp_path):
    assert "--operator" in message_of("run", EXAMPLE[0])
    assert "no such file" in message_of("run", EXAMPLE[0], "--operator", tmp_path / "absent")
    assert "not an operator's folder" in message_of("run", EXAMPLE[0], "--operator", tmp_path)
    assert "goes with the source" in message_of("run", *EXAMPLE, "--entry", "scale_rows")
    assert "two of the operators" in message_of(
        "run", *EXAMPLE, "--operator", shutil.copytree(SCALE_ROWS, tmp_path / "b")
    )
