"""What the threads' calls give. kernels/threads.asc has their faults."""

from pathlib import Path

import numpy as np
import pytest
from support import line_of, report_of

from kernscope.toolchain import BuildOptions, build_program

SOURCE = Path(__file__).with_name("thread_calls.asc")
THREAD = np.arange(64)
LANE = THREAD % 32
VALUE = THREAD * 37 % 101 - 50


@pytest.fixture(scope="module")
def program():
    return build_program([SOURCE], BuildOptions(chip="950"))


def over_warp(reduce, values):
    return np.repeat(reduce(values.reshape(2, 32), axis=1), 32)


def ballot(votes):
    return over_warp(np.sum, votes.astype(np.int64) << LANE)


def expected_rows():
    yield THREAD % 8 + 10 * (THREAD // 8 % 4) + 100 * (THREAD // 32)
    yield LANE
    bit = 1 << LANE
    yield from (bit, bit - 1, 2 * bit - 1, -2 * bit, -bit)
    yield from (VALUE[THREAD // 16 * 16 + 5], VALUE[THREAD // 32 * 32])
    yield VALUE[np.where(THREAD % 8 < 3, THREAD, THREAD - 3)]
    yield VALUE[np.where(LANE + 5 < 32, THREAD + 5, THREAD)]
    yield from (VALUE[THREAD ^ 6], VALUE[THREAD ^ 1])
    yield from (ballot(VALUE > 0), over_warp(np.all, THREAD < 40), over_warp(np.any, THREAD == 40))
    yield from (over_warp(np.sum, VALUE), over_warp(np.max, VALUE), over_warp(np.min, VALUE.astype(np.uint32)))
    yield over_warp(np.sum, VALUE)

    yield np.where(THREAD % 3, over_warp(np.sum, VALUE * (THREAD % 3 > 0)), ballot(THREAD % 3 == 0))
    yield np.choose(THREAD % 4, [0, *(ballot(rounds <= THREAD % 4) for rounds in (1, 2, 3))])
    yield from (-1, 3)
    yield from (VALUE[::-1], 7, VALUE, VALUE, VALUE, VALUE + 1)

    cell = VALUE
    for update in (
        lambda old: old + 7,
        lambda old: old - THREAD,
        lambda old: np.maximum(old, -20),
        lambda old: np.minimum(old, 20),
        lambda old: old & 29,
        lambda old: old | 2,
        lambda old: old ^ THREAD & 7,
        lambda old: np.where(old >= 15, 0, old + 1),
        lambda old: np.where((old == 0) | (old > 9), 9, old - 1),
        lambda old: np.where(old == 9, -1, old),
    ):
        yield cell
        cell = update(cell)
    yield from (cell, VALUE.sum(), VALUE.max())


@pytest.mark.parametrize("seed", [0, 3])
def test_calls_match_numpy(program, tmp_path, seed):
    report = report_of("run", "--seed", seed, program, "--", tmp_path / "rows", 3)
    assert report["findings"] == []
    rows = np.fromfile(tmp_path / "rows", np.int32).reshape(-1, 64)
    for number, expected in enumerate(expected_rows()):
        assert rows[number].tolist() == np.broadcast_to(expected, 64).astype(np.int32).tolist(), number
    assert not rows[number + 1 :].any()


def test_threads_print_plain_text_and_a_failed_assertion_names_its_thread(program, tmp_path):
    report = report_of("run", program, "--", tmp_path / "rows", 2)
    *printed, failure = report["stdout"].splitlines()[:5]
    assert printed == [f"block {block} of 2, thread {thread}" for block in (0, 1) for thread in (0, 1)]
    assert failure.startswith("[ASSERT] ")
    line = line_of(SOURCE, "assert(")
    assert failure.endswith(f":{line}: void speaks(int): Assertion `threadIdx.x + blockIdx.y < limit' failed.")
    (finding,) = report["findings"]
    assert finding["kind"] == "kernel-assert"
    assert "first in thread (1, 0, 0) of block (0, 1, 0)" in finding["notes"]
