"""The threads' maths and conversions against NumPy, under each setting of the saturation bits."""

import ml_dtypes
import numpy as np
import pytest
from ascend950.thread_conversion_rows import Choice, Row, conversion_rows
from ascend950.thread_function_rows import function_rows
from ascend950.thread_numbers import OPERANDS, STEMS, THREADS, saturated
from formulas import TYPES
from support import ROOT

import kernscope

HELPERS = """
template <class T>
__simt_callee__ T quotient(T x, T y) {
  T magic, shift;
  GetUintDivMagicAndShift(magic, shift, max(y / 2, T{1}));
  return Simt::UintDiv(x / 2, magic, shift);
}

// Each thread has a word of its own, so the order of the threads does not matter.
#define AFTER(name, ...) (*word = 12, name(word, __VA_ARGS__) * 100 + *word)
"""


def old_thread_rows():
    thread = np.arange(THREADS)
    lane, first = thread % 32, thread // 32 * 32
    atomics = {"Add": 17, "Sub": 7, "Exch": 5, "Max": 12, "Min": 5, "Inc": 0, "Dec": 5, "And": 4, "Or": 13, "Xor": 9}
    yield from (Row("uint32_t", f"AFTER(Simt::Atomic{name}, 5u)", 1200 + left) for name, left in atomics.items())
    yield Row("uint32_t", "AFTER(Simt::AtomicCas, 12u, 5u)", 1205)
    for code, expected in {
        "Simt::GetThreadIdx() + Simt::GetThreadIdx<1>()": thread,
        "Simt::GetThreadNum() + Simt::GetThreadNum<2>()": THREADS + 1,
        "Simt::GetBlockIdx() * 10 + Simt::GetBlockNum()": 1,
        "Simt::GetWarpSize()": 32,
        "Simt::WarpAllSync(threadIdx.x < 40)": first < 32,
        "Simt::WarpAnySync(threadIdx.x < 40)": first < 64,
        "Simt::WarpBallotSync(threadIdx.x % 2)": 0xAAAAAAAA,
        "Simt::WarpActiveMask()": 0xFFFFFFFF,
        "Simt::WarpShflSync(threadIdx.x, 3, 8)": thread // 8 * 8 + 3,
        "Simt::WarpShflXorSync(threadIdx.x, 5)": thread ^ 5,
        "Simt::WarpShflUpSync(threadIdx.x, 2)": np.where(lane < 2, thread, thread - 2),
        "Simt::WarpShflDownSync(threadIdx.x, 2)": np.where(lane > 29, thread, thread + 2),
        "Simt::WarpReduceAddSync(threadIdx.x)": first * 32 + 496,
        "Simt::WarpReduceMaxSync(threadIdx.x)": first + 31,
        "Simt::WarpReduceMinSync(threadIdx.x)": first,
        "(*word = threadIdx.x, Simt::ThreadFence(), Simt::ThreadBarrier(), word[threadIdx.x % 2 ? -2 : 2])": thread ^ 1,
    }.items():
        yield Row("uint32_t", f"uint32_t({code})", expected)


with np.errstate(all="ignore"):
    CASES = [*conversion_rows(), *function_rows(), *old_thread_rows()]
GENERATED = "\n".join(
    [
        '#include "thread_rows.h"',
        HELPERS,
        "__simt_callee__ void rows(Slots in, Slots out) {",
        *(f"  OPERANDS({cpp}, {stem})" for stem, (cpp, _) in STEMS.items()),
        "  __gm__ uint32_t* word = (__gm__ uint32_t*)in.next;",
        "  float s, c, array[] = {f1, f2, f3};",
        "  int k;",
        *(f"  out.put<{row.result}>({row.code});" for row in CASES),
        "}",
    ]
)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("threads") / "rows.asc"
    path.write_text(GENERATED)
    with kernscope.load(path, include_dirs=ROOT / "tests" / "include", chip="950") as loaded:
        yield loaded


def mismatch(row, slots, bits):
    dtype = np.dtype(TYPES.get(row.result, bool))
    found = slots.view(dtype).reshape(THREADS, -1)[:, 0]
    expected = row.expected
    if isinstance(expected, Choice):
        expected = expected.saturated if row.saturates(*bits) else expected.plain
    elif row.saturates(*bits):
        expected = saturated(expected, row.largest or ml_dtypes.finfo(dtype).max)
    expected = np.broadcast_to(expected, THREADS)
    if dtype.kind in "iub":
        right = found == expected
    else:
        found, expected = found.astype(float), expected.astype(float).astype(dtype).astype(float)
        right = np.isclose(found, expected, row.tolerance, 1e-44 if row.tolerance else 0, equal_nan=True)
        if not row.tolerance:
            right &= np.isnan(found) | (np.signbit(found) == np.signbit(expected))
    thread = right.argmin()
    return None if right.all() else f"{row.code} is {found[thread]} and not {expected[thread]} in thread {thread}"


@pytest.mark.parametrize("bits", [(1, 1), (0, 1), (1, 0)], ids=["plain", "all saturate", "the name decides"])
def test_each_row_matches_numpy(kernel, bits):
    operands = np.zeros((len(OPERANDS) + 1, THREADS), np.uint64)
    for slots, values in zip(operands, OPERANDS.values(), strict=False):
        slots[:] = values.view(f"u{values.itemsize}")
    results = np.zeros((len(CASES), THREADS), np.uint64)
    report = kernel.launch(1, kernscope.inout(operands), kernscope.inout(results), *bits)
    assert report.findings == [], str(report)
    with np.errstate(all="ignore"):
        wrong = [text for row, slots in zip(CASES, results, strict=True) if (text := mismatch(row, slots, bits))]
    assert not wrong, "\n".join(wrong)
