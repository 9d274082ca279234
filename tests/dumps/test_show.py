import json
import re
import struct
import textwrap

import ml_dtypes
import numpy as np
import pytest
from PIL import Image
from support import report_of

from kernscope.dumps import read_dump

RAMP = np.arange(70, dtype=np.float32) * 1.25 - 9
HEAD = "DumpTensor: desc=3, addr=0, data_type=int32, position=UB"


def each_line(decorate):
    return lambda text: "".join(decorate(n, line) + "\n" for n, line in enumerate(text.splitlines(), 7))


def wrapped(width):
    return each_line(lambda _, line: "\n".join(line[at : at + width] for at in range(0, len(line), width)))


def host_log(text):
    prefix = "[INFO] RUNTIME(41,demo):2026-01-02-03:04:05.678.901 [printf.cc:12] "
    lines = []
    for line in re.sub(r", ?\n", ", ", text).splitlines():
        if "Dump" in line:
            lines.append(f"{prefix}PrintInfo: {line}")
        else:
            lines += [f"{prefix}DumpTensor (Part{at // 203}):{line[at : at + 203]}" for at in range(0, len(line), 203)]
    return "\n".join(lines)


PASTES = {
    "numbered list": each_line(lambda n, line: f"{n}. {line}"),
    "cat -n": each_line(lambda n, line: f"{n:6}\t{line}"),
    "editor": each_line(lambda n, line: f"{n:3} | {line}"),
    "gutter first": lambda text: "".join(f"{n:2}\n" for n in range(1, 12)) + text,
    "quoted": each_line(lambda _, line: f"> {line}"),
    "timed": each_line(lambda n, line: f"2026-01-02T03:04:{n:02}.5Z [rank0]: {line}"),
    "coloured": each_line(lambda _, line: f"\x1b[32m{line}\x1b[0m"),
    "log lines between": each_line(lambda n, line: f"{line}\n[INFO] step {n}, 2, 3\n[{n}] done\n{n}\n"),
    "breaks lost": lambda text: text.replace("\n", " "),
    "breaks removed": lambda text: text.replace("\n", ""),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "json string": json.dumps,
    "markdown escapes": lambda text: re.sub(r"([\[\]_])", r"\\\1", text),
    "refilled": lambda text: textwrap.fill(text, 50),
    "host log": host_log,
    **{f"wrapped at {width}": wrapped(width) for width in (64, 72, 80, 87, 100)},
}


@pytest.mark.parametrize("cann", ["8.0", "8.2", "8.5", "9.1"])
@pytest.mark.parametrize("paste", PASTES)
def test_pasted_text_reads_like_clean_text(board, cann, paste):
    grid = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
    path = board("a.txt", {0: [(1, RAMP), (2, grid)], 1: [(1, -RAMP)]}, cann)
    path.write_bytes(PASTES[paste](path.read_text()).encode())
    dump = read_dump(path)
    assert not dump.findings
    assert [(tensor.block, tensor.desc, tensor.array.tolist()) for tensor in dump.tensors] == [
        (0, 1, RAMP.tolist()),
        (0, 2, grid.tolist()),
        (1, 1, (-RAMP).tolist()),
    ]


@pytest.mark.parametrize(
    ("body", "values", "kinds"),
    [
        (", dump_size=9\n[1, 2, ..., 9]", [1, 2, 9], ["dump-partial"]),
        ("\n[[1,2],\n...,\n[7,8]]", [1, 2, 7, 8], ["dump-partial"]),
        ("\n[1, 2,\n...\nok", [1, 2], ["dump-partial"]),
        (", dump_size=3\n[1, 2]", [1, 2], ["dump-partial"]),
        (", dump_size=4\n1,2,\n3,4\ndone\n", [1, 2, 3, 4], []),
        (", dump_size=9\n1,2\nWarning: too large. Only the first 8 bytes are printed\n", [1, 2], ["dump-overflow"]),
        ("\n[1]\nopType=X, Remain block space is not enough, printing may be incomplete!", [1], ["dump-overflow"]),
        ("\n[1, 2", None, ["input-error"]),
        ("\n[1, 2.5]", None, ["input-error"]),
        ("\n[1, 4294967296]", None, ["input-error"]),
        ("\n[1 2 3]", None, ["input-error"]),
        ("\n[1, 2,\n3, 4, [ERROR] lost\n5]", None, ["input-error"]),
    ],
)
def test_nothing_is_dropped_silently(command, body, values, kinds):
    report = command("show", "-", "--values", input=f"{HEAD}\n[5]\n{HEAD}{body}")
    assert [tensor["values"] for tensor in report["result"]["tensors"]] == [[5], values][: 2 if values else 1]
    assert [finding["kind"] for finding in report["findings"]] == kinds
    assert report["exit"] == (0 if values else 2)
    assert values or report["findings"][0]["locations"][0]["line"] == 3


@pytest.mark.parametrize("word", ["70000.000000", "1e999", "1.5.5"])
def test_a_float_that_does_not_fit_is_not_made_infinite(command, word):
    assert command("show", "-", input=f"{HEAD.replace('int32', 'float16')}\n[1, {word}]")["exit"] == 2


def test_statistics_and_where_the_non_finite_values_are(board, command):
    values = np.array([1, np.nan, np.nan, 3, -np.inf, 100], np.float16)
    fine = np.array([2, 4], np.float16)
    path = board("a.txt", {0: [(1, fine), (2, fine), (3, values)], 1: [(1, fine), (2, values, values == 100)]})
    report = report_of("dump", "show", path, "--values")
    last = report["result"]["tensors"][-1]
    assert [last[key] for key in ("min", "max", "mean", "std", "count", "undefined")] == [1, 3, 2, 1, 6, 1]
    assert (last["nan_at"], last["inf_at"]) == ([[1, 2]], [[4, 4]])
    assert last["values"] == [1, "nan", "nan", 3, "-inf", None]
    (finding,) = report["findings"]
    assert (finding["kind"], finding["facts"]["block"], finding["facts"]["desc"]) == ("non-finite", 1, 2)
    text = command("show", path, "--block", 1, text=True)
    assert "2 NaN at 1-2; 1 inf at 4; 1 undefined at 5" in text
    assert "AIV 0" not in text


def test_occurrences_share_a_row(board, command):
    path = board("a", {0: [(1, np.array([0, 2], np.int8)), (1, np.array([4, 6], np.int8))]})
    row = command("show", path, text=True).splitlines()[1]
    assert row.split() == ["AIV", "0", "1", "int8", "UB", "2", "2", "0", "6", "3", "2.23607"]


def test_a_stated_length_past_the_end_is_a_cut(board, command):
    (path,) = board("a", {0: [(1, RAMP)]}).iterdir()
    size = path.stat().st_size
    path.write_bytes(path.read_bytes() + struct.pack("<II", 2, 2**32 - 1) + bytes(64))
    report = command("show", path)
    assert (report["exit"], len(report["result"]["tensors"])) == (2, 1)
    assert f"byte {size}" in report["findings"][0]["locations"][0]["label"]


def test_unused_first_slot_and_overflow(board, command):
    report = command("show", board("a", {1: [(1, RAMP), (2, np.zeros(1 << 20, np.int8))]}, "8.5"))
    assert [(tensor["block"], tensor["desc"]) for tensor in report["result"]["tensors"]] == [(1, 1)]
    assert [finding["kind"] for finding in report["findings"]] == ["dump-overflow"]


@pytest.mark.parametrize(("content", "words"), [(b"", "is empty"), (b"hello", "holds no dump"), (None, "no such file")])
def test_no_dump(command, tmp_path, content, words):
    if content is not None:
        (tmp_path / "x.log").write_bytes(content)
    report = command("show", "x.log")
    assert report["exit"] == 2
    assert re.match(f"x.log:? {words}", report["findings"][0]["message"])


def test_output_with_no_tensor_says_so(command):
    report = command("show", "-", input="[AIV Block 0/8] hello\n")
    assert "holds no tensor" in report["findings"][0]["message"]


def test_a_line_may_break_inside_a_header_word(command):
    text = f"opType=Long, Dump\nHead: AIV-1\n2, rsv=0\nsome text {HEAD.replace('Ten', 'T' + chr(10) + 'en')}\n[4, 5]"
    (tensor,) = command("show", "-", input=text)["result"]["tensors"]
    assert (tensor["block"], tensor["count"]) == (12, 2)


def test_export(board, command):
    brain = np.array([[1.5, -3e30]], ml_dtypes.bfloat16)
    path = board("run", {2: [(1, RAMP), (1, -RAMP), (4, brain)]})
    assert read_dump(path).tensors[-1].array.dtype == ml_dtypes.bfloat16
    assert "bfloat16" in command("export", path)["findings"][0]["message"]
    with np.load("run.npz") as archive:
        assert archive["aiv2_desc1_1"].tolist() == (-RAMP).tolist()
        assert archive["aiv2_desc4_0"].tolist() == brain.astype(np.float32).tolist()
        index = json.loads(archive["index"].item())
    assert (index["version"], index["tensors"][-1]["dtype"]) == (1, "bfloat16")
    assert "run.npz exists" in command("export", path)["findings"][0]["message"]


def test_an_input_is_never_overwritten(board, command, tmp_path):
    path = board("a.txt", {0: [(1, RAMP)]}).rename(tmp_path / "a.png")
    before = path.read_bytes()
    assert command("show", path, "--plot", "a.png")["exit"] == 2
    assert path.read_bytes() == before


@pytest.mark.parametrize("broken", [False, True])
def test_one_nan_among_many_shows_in_the_picture(board, command, broken):
    values = np.linspace(0, 1, 200_000, dtype=np.float32)
    values[123_457] = np.nan if broken else 0
    assert command("show", board("a", {0: [(1, values)]}, "8.5"), "--plot", "a.png")["exit"] == 0
    below_legend = np.asarray(Image.open("a.png"))[80:]
    assert (below_legend == (255, 0, 255)).all(axis=2).any() == broken
