"""Every command reads a file as users pack, save and relay it, or names what it cannot read."""

import bz2
import gzip
import io
import json
import lzma
import subprocess
import tarfile
import zipfile

import pytest
import zstandard
from support import message_of, need, report_of

from kernscope.binaries import read_binaries
from kernscope.dumps import read_dump
from kernscope.triage import triage
from kernscope.versions import check_files

LOG = "starting\nImportError: libascend_hal.so: cannot open shared object file: No such file or directory\n"
VERSIONS = "驱动版本：24.1.0\ntorch 2.3.1\ntorch-npu 2.5.1\n"
DUMP = "DumpTensor: desc=4, addr=0x0, data_type=int32, position=UB, dump_size=4\n[1, 2,\n3, 4]\n"


def in_tar(*members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for number, data in enumerate(members):
            header = tarfile.TarInfo(f"run/{number}.txt")
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return packed.getvalue()


def in_zip(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("run/", "")
        archive.writestr("run/output.txt", data)
    return packed.getvalue()


PACKINGS = {
    "gzip": gzip.compress,
    "bzip2 -1": lambda data: bz2.compress(data, 1),
    "xz": lzma.compress,
    "zstd": zstandard.compress,
    "two zstd frames": lambda data: zstandard.compress(data[:20]) + zstandard.compress(data[20:]),
    "tar.zst": lambda data: zstandard.compress(in_tar(b"notes\n", data)),
    "zip": in_zip,
}
ENCODINGS = ("utf-8-sig", "utf-16", "gbk")
PREFIXES = (
    "build\tRun the tests\t2026-01-02T03:04:05.6789012Z ",
    "2026-01-02T03:04:05.678901234+08:00 stderr F ",
    "2026-01-02T03:04:05.678901Z 01E ",
    "Jan 02 03:04:05 node-7 train.sh[4242]: ",
    "[2026-01-02T03:04:05.678Z] ",
    "[2026-01-02, 03:04:05 UTC] {subprocess.py:106} INFO - ",
    "worker-1  | ",
    "#14 3.207 ",
    "[pod/train-0/main] 2026-01-02T03:04:05Z ",
    "\x1b_bk;t=1767323045678\a\x1b[1;31m",
)
FORMS = {
    **{name: lambda text, pack=pack: pack(text.encode()) for name, pack in PACKINGS.items()},
    **{name: lambda text, name=name: text.replace("\n", "\r\n").encode(name) for name in ENCODINGS},
    **{
        ascii(prefix): lambda text, prefix=prefix: "".join(prefix + line for line in text.splitlines(True)).encode()
        for prefix in PREFIXES
    },
    "docker's json": lambda text: "".join(
        json.dumps({"log": line, "stream": "stdout"}, separators=(",", ":")) + "\n" for line in text.splitlines(True)
    ).encode(),
}


def saved(folder, data):
    (folder / "input").write_bytes(data)
    return folder / "input"


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_under_every_command(tmp_path, form):
    assert triage(saved(tmp_path, form(LOG))).result["verdict"] == "missing-library"
    components = check_files([saved(tmp_path, form(VERSIONS))]).result["components"]
    assert components == {"driver": "24.1.0", "torch": "2.3.1", "torch_npu": "2.5.1"}
    dump = read_dump(saved(tmp_path, form(DUMP)))
    assert ([tensor.values.tolist() for tensor in dump.tensors], dump.findings) == ([[1, 2, 3, 4]], [])


@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_packed_binaries(tmp_path, pack):
    source, code = b'extern "C" __attribute__((global)) void k() {}', tmp_path / "k.co"
    flags = ["-xhip", "-nogpulib", "-nogpuinc", "--offload-arch=gfx90a", "--offload-device-only", "-c"]
    subprocess.run([need("clang++-19"), *flags, "-", "-o", code], input=source, check=True)
    inventory = read_binaries([saved(tmp_path, pack(code.read_bytes()))])
    assert [each.target for each in inventory.code_objects] == ["gfx90a"]


@pytest.mark.parametrize("wrapper", ["2026-01-02 03:04:05,678 - runner - INFO - ", "INFO:runner:", "[INFO] "])
def test_a_failure_that_a_runner_logs_as_information(tmp_path, wrapper):
    relayed = "".join(wrapper + line for line in LOG.splitlines(True))
    assert triage(saved(tmp_path, relayed.encode())).result["verdict"] == "missing-library"
    advice = f"{wrapper}if you see ImportError: libhccl.so: cannot open shared object file, source set_env.sh\n"
    assert triage(saved(tmp_path, advice.encode())).result["verdict"] == "none"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("run.sh: 行 4: 812 段错误 （核心已转储） python train.py", "undetermined"),
        ("已杀死", "undetermined"),
        ("ImportError: libhccl.so: 无法打开共享对象文件: 没有那个文件或目录", "missing-library"),
    ],
)
def test_a_chinese_locale(tmp_path, line, verdict, encoding):
    report = triage(saved(tmp_path, f"epoch 1\n{line}\n".encode(encoding)))
    assert (report.result["verdict"], report.findings[0].locations[0].text) == (verdict, line)


@pytest.mark.parametrize("command", [["triage"], ["doctor"], ["dump", "show"], ["objects"]], ids=" ".join)
@pytest.mark.parametrize(
    ("data", "says"),
    [
        (in_tar(b"fine\n", LOG.encode())[:1100], "cut short"),
        (in_tar(b"fine\n", LOG.encode())[:1024], "cut short"),
        (zstandard.compress(b"fine\n" + LOG.encode())[:-9], "cut short"),
        (b"7z\xbc\xaf\x27\x1c" + b"letters " * 9, "7z"),
    ],
    ids=["in a tar header", "between tar members", "zstd", "7z"],
)
def test_what_cannot_be_read_is_named(tmp_path, command, data, says):
    message = message_of(*command, saved(tmp_path, data))
    assert "input: " in message
    assert says in message


def test_elements_that_only_one_side_wrote(tmp_path):
    (tmp_path / "a").write_text(DUMP.replace("3, 4", "?, ?"))
    (tmp_path / "b").write_text(DUMP.replace("3, 4", "3, ?"))
    report = report_of("dump", "diff", tmp_path / "a", tmp_path / "b")
    facts = report["findings"][0]["facts"]
    assert (report["status"], facts["pattern"], facts["index"], facts["differing"]) == ("findings", "unwritten", 2, 1)
    assert report_of("dump", "diff", tmp_path / "a", tmp_path / "a")["status"] == "clean"
