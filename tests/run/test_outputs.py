"""No command loses a file, whatever it is told to write to."""

import os
import stat
import subprocess
import sys

import pytest
from click.testing import CliRunner
from support import kernscope, written

from kernscope import KernscopeError
from kernscope.cli import main
from kernscope.files import guarding, replacing, reserve
from kernscope.toolchain import write_program

LOG = "ImportError: libhccl.so: cannot open shared object file: No such file or directory\n"
PROGRAM = '#include "kernel_operator.h"\n#include "outer.h"\nint main() { puts("ran"); }\n'
COMMAND = f"{sys.executable} -m kernscope"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    files = {
        "logs/run.log": LOG,
        "elsewhere.log": LOG,
        "a.asc": PROGRAM,
        "broken.asc": PROGRAM + '#include "absent.h"\n',
        "outer.h": '#include <cstdio>\n#include "inner.h"\n',
        "inner.h": "// nothing\n",
        "known.txt": "version 1\n",
        "x.npy": "never opened",
    }
    for name, text in files.items():
        written(tmp_path / name, text)
    (tmp_path / "logs/linked.log").symlink_to("../elsewhere.log")
    (tmp_path / "soft").symlink_to("inner.h")
    (tmp_path / "hard").hardlink_to(tmp_path / "inner.h")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def shell(line):
    done = subprocess.run(["sh", "-c", f"{COMMAND} {line}"], capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    assert "Exception ignored" not in done.stderr
    return done


@pytest.mark.parametrize(
    "line",
    [
        "triage logs --output logs/run.log",
        "triage logs --output elsewhere.log",
        "triage - --output elsewhere.log < elsewhere.log",
        "dump show logs --output logs/run.log",
        "objects logs --output logs/run.log",
        "capture --output elsewhere.log -- cat elsewhere.log",
        "build a.asc -o a.asc",
        "build a.asc -o inner.h",
        "build a.asc -o soft",
        "build a.asc -o hard",
        "run a.asc --output inner.h",
        "run a.asc --core-file logs/../inner.h",
        "run a.asc --suppressions known.txt --output known.txt",
        "run a.asc --output x.npy -- --input=x.npy",
        "run broken.asc --output inner.h",
        "run broken.asc --entry k --output x.npy -- inout:x.npy:y.npy",
        "footprint a.asc --output inner.h",
    ],
)
def test_an_input_is_refused_before_the_run(folder, line):
    before = contents(folder)
    done = shell(line)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("would overwrite the input") == 1
    assert contents(folder) == before


def test_two_outputs_cannot_share_a_file(folder):
    (folder / "link").symlink_to("new")
    done = shell("run a.asc --output new --core-file link")
    assert (done.returncode, done.stdout) == (2, "")
    assert "would both be written" in done.stderr


@pytest.mark.parametrize("form", ["json", "sarif", "html"])
def test_an_earlier_report_among_the_inputs_is_replaced(folder, form):
    for _ in range(2):
        assert kernscope("triage", "logs", "--format", form, "--output", f"logs/report.{form}").returncode == 1


def test_the_guard_lasts_for_one_command(folder):
    assert CliRunner().invoke(main, ["triage", "elsewhere.log"]).exit_code == 1
    (folder / "logs/linked.log").unlink()
    assert CliRunner().invoke(main, ["triage", "logs/run.log", "--output", "elsewhere.log"]).exit_code == 1
    assert "verdict" in (folder / "elsewhere.log").read_text()


def test_building_from_python_is_guarded(folder):
    with pytest.raises(KernscopeError, match="would overwrite"):
        write_program([folder / "a.asc"], folder / "inner.h")


def test_readers_and_writers_need_not_register(folder):
    with guarding():
        (folder / "soft").read_text()
        (folder / "made").write_text("first")
        with replacing(folder / "replaced") as scratch:
            scratch.write_text("first")
        for name in ("inner.h", "made", "replaced"):
            with pytest.raises(KernscopeError, match="would"), replacing(folder / name):
                pass
        reserve(folder / "x.npy", "`--save`")
        with pytest.raises(KernscopeError, match="`--save` would overwrite"):
            (folder / "x.npy").read_bytes()


def test_a_device_keeps_its_mode(folder):
    try:
        os.mknod("sink", stat.S_IFCHR, os.makedev(1, 3))
        (folder / "sink").write_text("")
    except PermissionError:
        (folder / "sink").unlink(missing_ok=True)
        pytest.skip("this user cannot make a device")
    (folder / "sink").chmod(0o666)
    assert shell("build a.asc -o sink").returncode == 0
    assert (folder / "sink").stat().st_mode == stat.S_IFCHR | 0o666


def test_a_pipe_keeps_its_mode_and_gets_the_program(folder):
    os.mkfifo("pipe", 0o600)
    assert shell("build a.asc -o pipe & timeout 500 cat pipe > got; wait $!").returncode == 0
    assert (folder / "pipe").stat().st_mode == stat.S_IFIFO | 0o600
    assert (folder / "got").read_bytes().startswith(b"\x7fELF")


def test_a_file_behind_standard_output_is_added_to(folder):
    assert shell("triage logs --output /dev/fd/1 >> known.txt").returncode == 1
    text = (folder / "known.txt").read_text()
    assert text.startswith("version 1\n")
    assert "missing-library" in text


@pytest.mark.parametrize(
    ("line", "status", "says"),
    [
        ("triage logs >&-", 2, "standard output is closed"),
        ("triage logs --format json >&-", 2, "standard output is closed"),
        ("explain core-race >&-", 2, "standard output is closed"),
        ("toolkit >&-", 2, "standard output is closed"),
        ("--help >&-", 2, "standard output is closed"),
        ("triage logs 1< known.txt", 2, "bad file descriptor"),
        ("triage logs >&- 2>&-", 2, ""),
        ("triage - <&- >&2", 2, "standard input is closed"),
        ("dump show - <&- >&2", 2, "standard input is closed"),
        ("triage logs --output report >&- <&- 2>&-", 1, ""),
    ],
)
def test_closed_streams(folder, line, status, says):
    done = shell(line)
    assert done.returncode == status
    assert says in done.stderr


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_reader_that_has_left(folder, form):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "kernscope", "triage", "logs", "--format", form]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (2, b"")
