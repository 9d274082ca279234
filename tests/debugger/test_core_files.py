import json
import random
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from elftools.elf.elffile import ELFFile
from support import EXAMPLES, kernscope, line_of, message_of, need, places, report_of, written

from kernscope import KernscopeError
from kernscope.corefile.inspection import MemoryRequest, inspect_core, summary

RACE = EXAMPLES / "bugs/missing_flag.asc"


@pytest.fixture(scope="module")
def race(tmp_path_factory):
    path = tmp_path_factory.mktemp("core") / "race.core"
    assert report_of("run", RACE, "--core-file", path)["result"]["core_file"] == str(path)
    return path


def test_it_opens_with_no_tool_and_no_program(race):
    done = kernscope("core", race, env={"PATH": ""})
    assert done.returncode == 1
    assert "Muls(tile, tile, 2.0f, kTile);" in done.stdout
    assert f"twice (missing_flag.asc:{line_of(RACE, 'Muls(')})" in done.stdout


def test_memory_is_as_it_was_before_the_access(race, tmp_path):
    def values(*flags):
        return report_of("core", race, "--dtype", "float32", *flags)["result"]["memory"]["values"]

    assert values("-m", "UB", "--count", 256) == values("-m", "GM", "--count", 256)
    assert values("-m", "UB", "--address", "0x400", "--count", 2) == [None, None]
    values("-m", "GM", "--save", tmp_path / "x.npy")
    assert np.load(tmp_path / "x.npy")[:64].tolist() == values("-m", "UB")
    assert "does not hold" in message_of("core", race, "-m", "L0C")


def test_a_deadlock_keeps_each_cores_state(tmp_path):
    kernscope("run", EXAMPLES / "bugs/skipped_barrier.asc", "--core-file", tmp_path / "core")
    cores = report_of("core", tmp_path / "core")["result"]["cores"]
    assert [bool(core["waits_for"]) for core in cores] == [True] * 6 + [False] * 2


def test_a_clean_run_writes_none(tmp_path):
    assert kernscope("run", EXAMPLES / "add.asc", "--core-file", tmp_path / "core").returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_it_has_the_vendors_layout_and_our_version(race):
    with race.open("rb") as file:
        elf = ELFFile(file)
        assert (elf["e_type"], elf["e_machine"]) == ("ET_CORE", 0x1029)
        assert elf.get_section_by_name(".ascend.local.25")["sh_size"] == 192 << 10
        assert json.loads(elf.get_section_by_name(".kernscope.state").data())["version"] == 1


def test_a_file_of_version_1_opens_whole():
    stored = Path(__file__).parent / "samples/version1.core"  # from the first release's writer; never write it again
    report = report_of("core", stored, "-m", "UB", "--dtype", "float", "--address", 20)
    result = report["result"]
    assert (places(report), report["findings"][0]["help"]) == ([("pipe-race", 9)], "add a flag")
    assert [(core["name"], core["state"]) for core in result["cores"]] == [("aiv0", "finished"), ("aiv1", "running")]
    assert (result["memory"]["core"], result["memory"]["values"]) == ("aiv1", [5, None, None])
    assert result["memories"][0]["role"] == "allocated at twice.asc:20"
    assert "twice (twice.asc:9)" in kernscope("core", stored).stdout


def test_other_files_are_refused_by_name(race, tmp_path):
    whole = race.read_bytes()
    newer = whole.replace(b'"version": 1', b'"version": 9')
    for number, content in enumerate((b"", b"text", whole[:-100], whole[:40], Path("/bin/true").read_bytes(), newer)):
        (tmp_path / f"{number}.core").write_bytes(content)
        assert f"{number}.core" in message_of("core", tmp_path / f"{number}.core")


def test_damage_never_escapes_as_another_error(race, tmp_path):
    whole, refused = race.read_bytes(), 0
    for seed in range(400):
        rng, data = random.Random(seed), bytearray(whole)
        for _ in range(rng.randint(1, 3)):
            data[rng.randrange(-4000, 64)] = rng.choice([0, 255, *b'1"[n', rng.randrange(256)])
        (tmp_path / "core").write_bytes(data)
        try:
            for memory in (None, MemoryRequest("UB")):
                report = inspect_core(tmp_path / "core", memory=memory)
                assert [str(report), *summary(report)]
        except KernscopeError:
            refused += 1
    assert 0 < refused < 400


def board_file(sections):
    """Laid out from the documentation, with none of the product's code. A section is a name, a type and bytes."""
    names = b"\0" + b"".join(name.encode() + b"\0" for name, *_ in sections) + b".shstrtab\0"
    body, table = b"", bytes(64)
    for name, kind, data in [
        *((name, 0x80000000 + kind, data) for name, kind, data in sections),
        (".shstrtab", 3, names),
    ]:
        start = names.index(b"\0" + name.encode() + b"\0") + 1
        table += struct.pack("<IIQQQQIIQQ", start, kind, 0, 0, 64 + len(body), len(data), 0, 0, 1, 0)
        body += data
    sizes = 64, 0, 0, 64, len(sections) + 2, len(sections) + 1
    return (
        b"\x7fELF\2\1\1"
        + bytes(9)
        + struct.pack("<HHIQQQI6H", 4, 0x1029, 1, 0, 0, 64 + len(body), 0, *sizes)
        + body
        + table
    )


def test_a_boards_file(tmp_path):
    source = written(tmp_path / "kernel.c", "int counter;\nvoid faulty(void) { ++counter; }\n")
    flags = ["-xc", "-g", "-nostdlib", "-static", "-Wl,-Ttext=0,-e,faulty"]
    subprocess.run([need("g++"), *flags, source, "-o", tmp_path / "kernel.o"], check=True)
    base = 0x124000000000
    registers = {64: base + 4, 0x700: 0, 0x704: 0x40000000}
    table = b"".join(struct.pack("<QB6xB16s", at, 0, 8, value.to_bytes(8, "little")) for at, value in registers.items())
    sections = [
        (".ascend.global", 1, bytes(64)),
        (".ascend.local.28", 2, np.arange(16, dtype=np.float16).tobytes()),
        (".ascend.auxinfo.global", 5, struct.pack("<QQIH210x", base, 64, 1, 103)),
        (".ascend.auxinfo.local.28", 6, struct.pack("<QIII4x", 32, 2, 0, 4)),
        (".ascend.regs.28", 3, table),
        (".ascend.devtbl", 4, struct.pack("<4QII", 0, 0, 8, 0, 2, 5)),
        (".ascend.file_kernel_object", 8, (tmp_path / "kernel.o").read_bytes()),
        (".ascend.kernel_info", 10, b"\6\0\0\0faulty"),
    ]
    (tmp_path / "board.core").write_bytes(board_file(sections))
    report = report_of("core", tmp_path / "board.core", "-m", "UB", "--dtype", "float16", "--count", 3)
    assert places(report) == [("local-out-of-bounds", 2)]
    assert report["findings"][0]["facts"].items() >= {"core": "aiv3", "device": 2, "kernel": "faulty"}.items()
    assert report["result"]["memory"]["values"] == [0, 1, 2]
