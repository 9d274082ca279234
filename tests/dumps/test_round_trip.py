"""Write-then-read, and the readers on damaged input."""

import math
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kernscope.dumps import Tensor, diff_dumps, read_dump, show_dump
from kernscope.dumps.elements import ELEMENT_TYPES, widened
from kernscope.dumps.heat_map import heat_maps
from kernscope.dumps.layouts import POSITIONS
from kernscope.dumps.printout import Printout
from kernscope.dumps.records import CoreRecords, Printf, Timestamp, tensor_record
from kernscope.dumps.tables import show_summary
from kernscope.errors import InputError

VERSIONS = ["8.0", "8.2", "8.5", "9.1"]


@st.composite
def tensors(draw):
    element = draw(st.sampled_from(ELEMENT_TYPES))
    shape = draw(st.lists(st.integers(1, 4), max_size=4))
    count = draw(st.sampled_from([math.prod(shape), 1, 5, 31, 32, 62, 100]))
    random = np.random.default_rng(draw(st.integers(0, 999)))
    data = random.integers(0, 2 if element.name == "bool" else 256, count * element.size, np.uint8).tobytes()
    undefined = random.random(count) < 0.3 if draw(st.booleans()) else None
    desc, address = draw(st.integers(0, 2**32 - 1)), draw(st.integers(0, 2**32 - 1))
    return tensor_record(data, element.name, desc, draw(st.sampled_from(POSITIONS)), address, shape, undefined)


CHATTER = [Printf("tile %d of %s: %f\n", (-3, "add", 0.5)), Printf("[1, 2]\n"), Printf("7"), Timestamp(65537, 9)]
records = st.lists(st.one_of(tensors(), tensors(), st.sampled_from(CHATTER)), max_size=3)
launches = st.lists(st.tuples(tensors(), records), min_size=1, max_size=3).map(
    lambda cores: [CoreRecords("AIC" if n == 2 else "AIV", n, [one, *more]) for n, (one, more) in enumerate(cores)]
)


def read(*contents):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content)
        return read_dump(*paths)


def written(cores):
    return [(core, record) for core in cores for record in core.records if isinstance(record, Tensor)]


def identity(tensor):
    return tensor.desc, tensor.dtype, tensor.position, tensor.address


@pytest.mark.parametrize("cann", VERSIONS)
@settings(max_examples=40)
@given(launches)
def test_binary_is_lossless(cann, cores):
    dump = read(*Printout(cores, block_dim=3, cann=cann, space=8192).files().values())
    assert not dump.findings
    for got, (core, want) in zip(dump.tensors, written(cores), strict=True):
        assert (got.core, got.block, identity(got), got.shape) == (core.core, core.block, identity(want), want.shape)
        assert got.values.dtype == want.values.dtype
        assert got.values.tobytes() == want.values.tobytes()
    assert len(dump.messages) == sum(len(core.records) for core in cores) - len(dump.tensors)


@pytest.mark.parametrize("cann", VERSIONS)
@settings(max_examples=60)
@given(launches)
def test_text_is_within_print_precision(cann, cores):
    dump = read(Printout(cores, block_dim=3, cann=cann).text().encode())
    assert not dump.findings
    for got, (core, want) in zip(dump.tensors, written(cores), strict=True):
        assert got.block == core.block + 50 * (cann == "8.0" and core.core == "AIC")
        assert identity(got) == identity(want)
        assert len(want.shape) < 2 or got.shape == want.shape
        count = min(want.values.size, math.prod(want.shape)) if want.shape else want.values.size
        known = np.ones(count, bool) if want.undefined is None else ~want.undefined[:count]
        assert known.all() if got.undefined is None else (got.undefined == ~known).all()
        assert got.values.dtype == want.values.dtype
        left, right = widened(got.values)[known], widened(want.values)[:count][known]
        if left.dtype.kind == "f":
            np.testing.assert_allclose(left, right, rtol=0, atol=1e-6)
        else:
            assert left.tolist() == right.tolist()


def sample(cann):
    values = np.arange(40, dtype=np.float16) / 4
    calls = [tensor_record(values.tobytes(), "half", 1), CHATTER[0], tensor_record(bytes(24), "int32", 2, shape=(2, 3))]
    return Printout([CoreRecords("AIV", 0, [*calls, CHATTER[-1]])], block_dim=1, cann=cann, space=1024)


@pytest.mark.parametrize("cann", ["8.0", "8.5", "9.1"])
@pytest.mark.parametrize("binary", [False, True])
def test_a_cut_anywhere_gives_only_whole_tensors(cann, binary):
    data = next(iter(sample(cann).files().values())) if binary else sample(cann).text().encode()
    whole = [tensor.values.tolist() for tensor in read(data).tensors]
    silent = 0
    for end in range(20, len(data), 3):
        with suppress(InputError):
            dump = read(data[:end])
            assert [tensor.values.tolist() for tensor in dump.tensors] == whole[: len(dump.tensors)]
            silent += dump.complete
            if not binary and data[:end].count(b"desc=") > len(dump.tensors):
                assert not dump.complete
    if binary:  # only a FIFO file that ends exactly between two records looks whole
        assert silent <= (4 if cann == "9.1" else 0)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cann", ["8.0", "8.5", "9.1"])
@pytest.mark.parametrize("binary", [False, True])
def test_damage_never_crashes(cann, binary):
    data = next(iter(sample(cann).files().values())) if binary else sample(cann).text().encode()
    splinters = (
        [b"\xff\xff\xff\xff", b"\0\0\0\0", b"\x09", b"\x02"] if binary else b"[ ] , ... \n - ? e 9e99 x".split(b" ")
    )
    random = np.random.default_rng(5)
    noticed = 0
    for attempt in range(250):
        damaged = bytearray(data)
        for at in random.integers(0, min(len(data), 600), 3):
            splinter = splinters[random.integers(len(splinters))] if random.random() < 0.7 else random.bytes(1)
            damaged[at : at + len(splinter)] = splinter
        with suppress(InputError):
            dump = read(damaged)
            noticed += not dump.complete
            assert sum(tensor.values.size for tensor in dump.tensors) <= len(damaged)
            assert list(show_summary(show_dump(dump, values=True)))
            assert not any(pair["differing"] for pair in diff_dumps(dump, dump).report.result["pairs"])
            if attempt % 50 == 0:
                assert heat_maps(dump.tensors).startswith(b"\x89PNG")
    assert noticed > 10
