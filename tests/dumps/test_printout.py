"""The board's text and its budget, against figures worked out from the documented layouts."""

import numpy as np
import pytest

from kernscope.dumps.printout import Printout
from kernscope.dumps.records import Assertion, CoreRecords, Printf, Timestamp, tensor_record
from kernscope.errors import UnsupportedError, UsageError


def halves(count, **options):
    return tensor_record(np.arange(count, dtype=np.float16).tobytes(), "half", 7, address=256, **options)


def printout(*records, cann="9.1", **options):
    return Printout([CoreRecords("AIV", 1, records)], block_dim=4, kernel="Scale", cann=cann, **options)


def test_cann_8_0():
    assert printout(halves(32), cann="8.0.RC2").text().splitlines() == [
        "DumpHead: block_id=1, total_block_num=4, block_remain_len=1048448, block_initial_space=1048576, "
        "magic=5aa5bccd",
        "DumpTensor: desc=7, addr=100, data_type=DT_FLOAT16, position=UB",
        str(list(range(32))),
    ]


@pytest.mark.parametrize(("cann", "size"), [("8.2", ""), ("8.5.0", ", dump_size=32")])
def test_later_8_x(cann, size):
    head, tensor, first, second = printout(halves(32), cann=cann).text().splitlines()
    assert head == (
        "opType=Scale, DumpHead: AIV-1, CoreType=AIV, block dim=4, total_block_num=4, block_remain_len=1048432, "
        "block_initial_space=1048576, rsv=0, magic=5aa5bccd"
    )
    assert tensor == f"DumpTensor: desc=7, addr=100, data_type=float16, position=UB{size}"
    assert first.endswith("29.000000, 30.000000, ")
    assert second == "31.000000]"


def test_shape_larger_than_the_data_and_undefined_elements():
    assert printout(halves(3, shape=(2, 2), undefined=np.array([0, 1, 0]))).text().splitlines() == [
        "[AIV Block 1] DumpTensor: desc=7, addr=0x100, data_type=float16, position=UB, dump_size=3",
        "shape is [2, 2], dumpSize is 3, data is not enough.",
        "[[0.000000,?],",
        "[2.000000,-]]",
    ]


def test_the_budget_drops_a_record_whole_and_a_later_one_still_fits():
    big = halves(512)
    result = printout(halves(16, shape=(4, 4)), big, Printf("n=%d\n", (1,)), Timestamp(9, 1), cann="8.5", space=1024)
    assert [(lost.record, lost.size, lost.room) for lost in result.dropped] == [(big, 1056, 1024 - 48 - 112)]
    assert "Remain block space is not enough" in result.text()
    assert f"block_remain_len={1024 - 48 - 112 - 32 - 32}, block_initial_space=1024, rsv=7" in result.text()
    assert result.text().endswith("n=1\ndescId is 9, rsv is 0, timeStamp is 1, pcPtr is 0.\n")


def test_the_ring_loses_only_what_is_larger_than_itself():
    fits, large = halves(32576 // 2), halves(32576 // 2 + 1)
    assert [lost.record for lost in printout(fits, large, fits).dropped] == [large]


@pytest.mark.parametrize(
    ("format", "arguments", "new", "old", "unknown"),
    [
        ("%d %lu %llX %x", (-2, 3, 255, -1), "-2 3 FF ffffffffffffffff", None, None),
        ("%f %f %s %p", (0.1, -np.inf, "é", 4863), "0.100000 -inf é 0x12ff", None, None),
        ("%d", (1.0,), "1065353216", None, None),
        ("a=%.2f b=%f\n", (1.5, 2.5), "a=%.", "a=%.2f b=1.500000\n", "%.2f"),
        ("%lf!", (1.5,), "%l", "%lf!", "%lf"),
        ("%d %d", (1,), "1 %d", None, None),
    ],
)
def test_printf(format, arguments, new, old, unknown):
    result = printout(Printf(format, arguments))
    assert result.text() == f"[AIV Block 1/4] {new}"
    assert [call.conversion for call in result.misprinted] == [unknown] * bool(unknown)
    assert printout(Printf(format, arguments), cann="8.5").text().split("\n", 1)[1] == (old or new)


def test_assertions():
    plain = Assertion("k.asc", 4, "n % 2", "void f()")
    assert printout(plain).text() == "[AIV Block 1/4] [ASSERT] k.asc:4: void f(): Assertion `n % 2' failed.\n"
    worded = printout(Assertion("k.asc", 4, "n < 2", message=Printf("n is %d\n", (3,))), cann="8.5.0")
    assert worded.text().endswith("[ASSERT] [CANN_VERSION : 8.5.0][TimeStamp : 0] k.asc:4: Assertion `n < 2' n is 3\n")


def test_hifloat8():
    values = tensor_record(bytes([0x00, 0x01, 0x08, 0x10, 0x18, 0x6E, 0x6F, 0x88]), "hifloat8", 0).values
    assert values.tolist() == [0, 2**-22, 1, 2, 0.5, 2**15, np.inf, -1]


def test_what_no_board_does_is_refused():
    with pytest.raises(UsageError, match=r"7\.0"):
        printout(cann="7.0")
    with pytest.raises(UnsupportedError, match="int4"):
        tensor_record(b"", "int4", 0)
