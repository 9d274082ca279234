import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import message_of, report_of

from kernscope import KernscopeError
from kernscope.versions import AscendVersion, check_text

IN_ORDER = ["7.0.RC1", "7.0.0", "8.0.T6", "8.0.RC1", "8.0.RC2.alpha003", "8.0.RC2", "8.0.RC2.2", "8.0.0", "8.1.RC1"]


def toolkit(version):
    return f"package_name=Ascend-cann-toolkit\nversion={version}\n"


def toolbox(version):
    return f"package_name=Ascend-mindx-toolbox\nversion={version}\n"


def errors(report):
    return sorted(sorted(each.facts["components"]) for each in report.findings if each.severity == "error")


def test_ascends_version_names_are_ordered():
    assert sorted(random.Random(0).sample(IN_ORDER, len(IN_ORDER)), key=AscendVersion.parse) == IN_ORDER


@pytest.mark.parametrize(
    ("text", "broken"),
    [
        (toolkit("8.0.RC2") + toolbox("6.0.RC1"), [["cann", "toolbox"]]),
        (toolkit("8.0.RC2") + toolbox("6.0.RC2"), []),
        ("torch 2.6.0\ntorch-npu 2.5.1\n", [["torch", "torch_npu"]]),
        ("torch==2.5.1+cpu\ntorch_npu==2.5.1.post1\n", []),
        (toolkit("8.0.RC3") + "vllm-ascend 0.11.0\n", [["cann", "vllm_ascend"]]),
    ],
)
def test_a_known_break_is_an_error(text, broken):
    assert errors(check_text(text)) == broken


def test_an_unknown_version_is_called_unknown():
    report = check_text(toolkit("14.2.RC1") + toolbox("6.0.RC2"))
    assert (report.status, report.result["unknown"]) == ("clean", ["cann"])


def test_a_paste_reads_as_the_clean_text_does(tmp_path):
    text = (
        "| npu-smi 24.1.rc3     Version: 24.1.rc3 |\n"
        + toolkit("8.0.RC3")
        + "torch    2.1.0\ntorch-npu    2.1.0.post8\n"
    )
    (tmp_path / "pasted.txt").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\x1b[0m\r\n").encode())
    expected = {"driver": "24.1.rc3", "cann": "8.0.RC3", "torch": "2.1.0", "torch_npu": "2.1.0.post8"}
    assert report_of("doctor", tmp_path / "pasted.txt")["result"]["components"] == expected
    assert report_of("doctor", "-", input=text)["result"]["components"] == expected


def test_a_file_with_no_version_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("nothing here\n")
    assert "notes.txt" in message_of("doctor", tmp_path / "notes.txt")


def test_this_machines_tools_are_judged(tmp_path):
    for path, ready in ((None, True), (str(tmp_path), False)):
        tools = report_of("doctor", env={"PATH": path} if path else {})["result"]["tools"]
        assert [tools[name]["ready"] for name in ("g++", "gdb")] == [ready, ready]


@given(
    st.lists(
        st.sampled_from(
            [
                "torch ",
                "torch_npu==",
                "vllm-ascend ",
                toolkit("")[:-1],
                "Version: ",
                "npu-smi ",
                "\n",
                "|",
                ".",
                "RC",
                "9" * 30,
                *IN_ORDER,
                "2.5.1",
            ]
        ),
        max_size=20,
    )
)
def test_any_jumble_gives_a_report_or_a_clear_error(parts):
    try:
        report = check_text("".join(parts))
    except KernscopeError:
        return
    assert all(version in "".join(parts) for version in report.result["components"].values())
