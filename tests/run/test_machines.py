"""Users' folders, files, disks and processors."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import EXAMPLES, ROOT, line_of, need, places, report_of, unavailable, written

from kernscope.simulation import RunOptions, run_program
from kernscope.toolchain import build_program
from kernscope.toolchain.cache import cache_root

RACE = EXAMPLES / "bugs" / "missing_flag.asc"
FOUND = [("pipe-race", line_of(RACE, "Muls("))]
RUN = [sys.executable, "-m", "kernscope", "run"]


def copy_of_race(folder, encoding="utf-8", newline="\n"):
    (folder / "bugs").mkdir(parents=True)
    shutil.copy(EXAMPLES / "host.h", folder)
    text = RACE.read_text().replace("2.0f, kTile);", "2.0f, kTile);  // 乘以二，\x1b[2J[bold]")
    (folder / "bugs/算 子.asc").write_text(text, encoding, newline=newline)
    return folder / "bugs/算 子.asc"


def in_own_mounts(script, *arguments, **options):
    command = [need("unshare"), "--map-root-user", "--mount", "sh", "-ec"]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        pytest.skip("this machine gives no mount namespace")
    return subprocess.run([*command, script, "sh", *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("gbk", "\n")])
def test_odd_paths_and_encodings(tmp_path, encoding, newline):
    source = copy_of_race(tmp_path / "我的 项目: $(x) 'a'", encoding, newline)
    report = report_of("run", source)
    assert places(report) == FOUND
    assert Path(report["findings"][0]["locations"][0]["file"]) == source
    assert "\x1b" not in subprocess.run([*RUN, source], capture_output=True, text=True).stderr


def test_nothing_is_written_beside_the_source(tmp_path):
    source = copy_of_race(tmp_path)
    before = {path: path.stat().st_mtime_ns for path in (tmp_path, *tmp_path.rglob("*"))}
    for folder in (source.parent, tmp_path):
        folder.chmod(0o555)
    assert places(report_of("run", source.name, cwd=source.parent)) == FOUND
    assert {path: path.stat().st_mtime_ns for path in (tmp_path, *tmp_path.rglob("*"))} == before


def test_a_full_disk_under_the_cache(tmp_path):
    script = (
        'mount -t tmpfs -o size=300k none "$KERNSCOPE_CACHE"; "$@" || echo $?; find "$KERNSCOPE_CACHE" -name "*.gch"'
    )
    done = in_own_mounts(script, *RUN, RACE, env=os.environ | {"KERNSCOPE_CACHE": str(tmp_path)})
    assert done.stdout == "2\n"
    assert "disk is full" in done.stderr


def test_a_full_disk_under_the_report():
    done = subprocess.run([*RUN, RACE, "--output", "/dev/full"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "no space left" in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_build_leaves_the_cache_sound(tmp_path, ending):
    source = copy_of_race(tmp_path)
    with subprocess.Popen([*RUN, source], stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
        while not any(cache_root().glob(f"objects/*.{process.pid}.part")):
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, ending)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode not in (0, 1)
    with ThreadPoolExecutor() as pool:
        assert [*map(places, pool.map(lambda _: report_of("run", source), range(3)))] == [FOUND] * 3


def test_an_installed_wheel_runs_a_kernel(tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", ROOT]
    subprocess.run(install, check=True, capture_output=True)
    options = {"env": {"PYTHONPATH": str(tmp_path / "site")}, "cwd": tmp_path}
    assert places(report_of("run", RACE, **options)) == FOUND
    ours = {path.relative_to(ROOT / "src") for path in (ROOT / "src").rglob("*.*") if path.suffix != ".pyc"}
    assert [path for path in ours if not (tmp_path / "site" / path).exists()] == []


@pytest.mark.aarch64
def test_kernels_built_for_aarch64(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("KERNSCOPE_CXX", need("aarch64-linux-gnu-g++"))
    libraries = Path("/usr/aarch64-linux-gnu")
    if not libraries.is_dir():
        unavailable(libraries)
    starter = written(tmp_path / "start", f'#!/bin/sh\nexec {need("qemu-aarch64")} -L {libraries} "$@"\n')
    starter.chmod(0o755)
    for name in ("add.asc", "softmax.asc", "column_sums.asc", "bugs/missing_flag.asc"):
        report = run_program(starter, [str(build_program([EXAMPLES / name]))], RunOptions(chip="910B1"))
        assert [(each.kind, each.locations[0].line) for each in report.findings] == FOUND * ("bugs" in name)
        assert capfd.readouterr().out.endswith("values are right\n")
