"""Operators that are laid out as in the ops-* repositories, on the 950."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from support import message_of, report_of

import kernscope

PROJECTS = Path(__file__).with_name("projects")
SHIFT = PROJECTS / "repository/math/shift"


@pytest.fixture
def apart(tmp_path, monkeypatch):
    """The operator, with no opbase beside its repository."""
    monkeypatch.delenv("ASCEND_HOME_PATH", raising=False)
    return shutil.copytree(PROJECTS / "repository", tmp_path / "repository") / "math/shift"


def shifted(folder, **options):
    x, y = np.arange(1001, dtype=np.float32), np.empty(1001, np.float32)
    with kernscope.load_operator(folder, **options) as op:
        report = op(x=x, y=kernscope.out(y))
    assert report.findings == []
    assert (y == x + 2).all()
    return report.result["tiling"]


def test_an_operator_for_the_950_alone_runs_there_with_the_library_beside_its_repository():
    tiling = shifted(SHIFT)
    assert (tiling["blocks"], tiling["fields"]["perCore"]) == (63, 16)
    assert tiling["fields"]["platform"] == [248 << 10, 256, 3510, 1, 1, 1]
    # The keys, the histograms, the keys made unsigned, the indices, and the sort of the ten that are chosen.
    assert tiling["fields"]["selecting"] == [1024 + 1024 + 1024 + 1024 + 992, 2048 + 512 + 0 + 256 + 1120]


def test_the_library_may_be_named_and_does_not_get_the_operators_macros(apart):
    tiling = shifted(apart, chip="950PR_950z", include_dirs=PROJECTS / "opbase", defines=["STEP"])
    assert tiling["blocks"] == 8


def test_a_missing_library_says_what_to_do(apart):
    for command in ([apart], [apart / "op_kernel/shift_apt.cpp", "-DDTYPE_X=float", "--chip", "950"]):
        said = message_of("check", *command)
        assert "atvoss library, which was not found" in said
        assert "clone the vendor's opbase" in said


def test_a_toolkit_has_the_librarys_headers_without_its_tiling(apart, tmp_path, monkeypatch):
    shutil.copytree(PROJECTS / "opbase/pkg_inc", tmp_path / "toolkit/pkg_inc")
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path / "toolkit"))
    with pytest.raises(kernscope.KernscopeError, match="has the headers of atvoss without its tiling's sources"):
        shifted(apart)


@pytest.mark.parametrize(("chip", "folder"), [(None, 22), ("950", 35)])
def test_the_chip_chooses_the_tiling_and_the_kernel(chip, folder):
    y = np.zeros(1, np.float32)
    with kernscope.load_operator(PROJECTS / "repository/math/either", chip=chip) as op:
        report = op(x=y.copy(), y=kernscope.out(y))
    assert (report.result["tiling"]["key"], y[0]) == (folder, folder)


def test_check_and_sweep_take_the_folder():
    assert report_of("check", SHIFT)["status"] == "clean"
    assert report_of("sweep", SHIFT, "--shape=x=N", "--shape=y=N", "--count=8", "--jobs=1")["status"] == "clean"


def test_a_program_keeps_its_own_chip():
    command = ("run", PROJECTS / "call_shift.cpp", "--operator", SHIFT)
    assert "its definition names ascend950: pass `--chip 950" in message_of(*command)
    report = report_of(*command, "--chip", "950")
    assert (report["findings"], report["result"]["exit_code"]) == ([], 0)
