import ml_dtypes
import numpy as np
import pytest
from PIL import Image

GOOD = np.random.default_rng(1).uniform(1, 9, 128).astype(np.float32)
INDEX = np.arange(128)


def facts(report):
    assert (report["exit"], report["findings"][0]["kind"]) == (1, "dump-mismatch")
    return report["findings"][0]["facts"]


@pytest.mark.parametrize("dtype", [np.float32, np.float16, ml_dtypes.bfloat16, np.int64])
@pytest.mark.parametrize("cann", ["8.0", "8.5", "9.1"])
def test_text_agrees_with_binary_even_with_no_tolerance(board, command, dtype, cann):
    blocks = {n: [(1, (GOOD**5 / 10**n).astype(dtype)), (2, (GOOD / 1e6).astype(dtype))] for n in range(2)}
    report = command("diff", board("a.txt", blocks, cann), board("b", blocks), "--rtol", 0, "--atol", 0)
    assert (report["findings"], len(report["result"]["pairs"])) == ([], 4)


@pytest.mark.parametrize(
    ("bad", "pattern", "differing"),
    [
        (np.where(INDEX >= 120, GOOD + 1, GOOD), "tail", 8),
        (np.where(INDEX < 16, GOOD + 1, GOOD), "head", 16),
        (np.where(INDEX % 4 == 1, GOOD + 1, GOOD), "every-nth", 32),
        (np.roll(GOOD, 8), "shifted", 128),
        (np.roll(GOOD, -1), "shifted", 128),
        (GOOD * 0, "all-zero", 128),
        (GOOD * 2, "scaled", 128),
        (np.where(INDEX == 40, np.float32("nan"), GOOD), "non-finite", 1),
        (np.where(INDEX % 16 > 12, GOOD + 1, GOOD).reshape(8, 16), "columns", 24),
        (np.where(np.isin(INDEX, [3, 50, 99]), GOOD + 1, GOOD), None, 3),
        (GOOD[:64], "length", 0),
    ],
)
def test_patterns(board, command, bad, pattern, differing):
    found = facts(command("diff", board("a", {0: [(1, GOOD)]}), board("b.txt", {0: [(1, bad)]})))
    assert (found["pattern"], found["differing"]) == (pattern, differing)


def test_a_wrong_tail_of_constant_data_is_no_shift(board, command):
    ones = np.ones(128, np.float32)
    found = facts(command("diff", board("a", {0: [(1, ones)]}), board("b", {0: [(1, ones * (INDEX < 100))]})))
    assert found["patterns"] == ["tail", "zeros"]


def test_the_first_checkpoint_is_the_earliest_in_any_block(board, command):
    good = {n: [(30, GOOD), (20, GOOD), (10, GOOD)] for n in range(3)}
    bad = good | {0: [(30, GOOD), (20, GOOD), (10, -GOOD)], 2: [(30, GOOD), (20, GOOD + 1), (10, GOOD + 1)]}
    report = command("diff", board("a", good), board("b", bad), "--plot", "d.png")
    assert [facts(report)[key] for key in ("block", "desc", "pattern")] == [2, 20, "one-block"]
    assert len(report["findings"]) == 1
    assert Image.open("d.png").format == "PNG"
    assert "still agree at checkpoint 30" in command("diff", "a", "b", text=True)


def test_a_tensor_on_one_side_only(board, command):
    found = facts(command("diff", board("a", {0: [(1, GOOD)]}), board("b", {0: [(1, GOOD), (1, GOOD)]})))
    assert (found["side"], found["desc"], found["pattern"]) == ("B", 1, "one-sided")


@pytest.mark.parametrize(
    ("dtype", "a", "b", "status"),
    [
        (np.float16, 1000, 1000.5, 0),
        (np.float16, 1000, 1004, 1),
        (np.float32, 1000, 1000.5, 1),
        (np.int64, 2**62, 2**62 + 1, 1),
        (np.float32, np.nan, np.nan, 0),
        (np.float32, np.inf, 3e38, 1),
    ],
)
def test_tolerance_suits_the_type(board, command, dtype, a, b, status):
    sides = [board(name, {0: [(1, np.array([value], dtype))]}) for name, value in (("a.txt", a), ("b.txt", b))]
    assert command("diff", *sides)["exit"] == status


def test_undefined_elements(board, command):
    virtual = board("a.txt", {0: [(1, GOOD, INDEX > 99)]})
    report = command("diff", virtual, board("b", {0: [(1, GOOD)]}))
    assert (report["exit"], report["findings"][0]["facts"]["differing"]) == (1, 28)
    report = command("diff", virtual, virtual)
    assert report["exit"] == 0
    assert "28 elements could not be compared" in report["findings"][0]["message"]


def test_text_that_names_no_block_pairs_in_block_order(board, command):
    blocks = {0: [(1, GOOD)], 1: [(1, -GOOD)]}
    path = board("a.txt", blocks, "8.5")
    path.write_text("".join(line for line in path.read_text().splitlines(True) if "DumpHead" not in line))
    assert command("diff", path, board("b", blocks))["exit"] == 0


@pytest.mark.parametrize("name", ["golden.npy", "golden.bin"])
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
@pytest.mark.parametrize("share", [64, 32])
def test_golden_data(board, command, name, dtype, share):
    golden = GOOD.astype(dtype)
    tiles = {n: [(1, golden[64 * n + at :][:16]) for at in range(0, share, 16)] for n in (1, 0)}
    path = board("a.txt", tiles)
    save = np.save if name.endswith("npy") else lambda file, values: values.tofile(file)
    save(name, golden)
    assert command("diff", path, name)["exit"] == 0
    golden[64 + 16 + 3] = 0
    save(name, golden)
    found = facts(command("diff", name, path))
    assert [found[key] for key in ("block", "occurrence", "index", "differing")] == [1, 1, 3, 1]


def test_golden_data_that_is_ambiguous_or_broken(board, command, tmp_path):
    path = board("a", {n: [(1, GOOD[8 * n :][:4]), (2, GOOD)] for n in range(3)})
    np.save("g.npy", GOOD)
    assert "--desc" in command("diff", path, "g.npy")["findings"][0]["help"]
    assert "--block-stride" in command("diff", path, "g.npy", "--desc", 1)["findings"][0]["help"]
    assert command("diff", path, "g.npy", "--desc", 1, "--block-stride", 8)["exit"] == 0
    assert command("diff", path, "g.npy", "--desc", 2)["exit"] == 0
    assert command("diff", path, "g.npy", "--desc", 3)["exit"] == 2
    (tmp_path / "g.npy").write_bytes((tmp_path / "g.npy").read_bytes()[:200])
    assert "not a whole .npy" in command("diff", path, "g.npy", "--desc", 2)["findings"][0]["message"]
