import random
from pathlib import Path

import pytest
from support import ROOT, kernscope, message_of, report_of
from triage_logs import extension, opening, plog

import kernscope as library
from kernscope.footprint import footprint
from kernscope.simulation import RunOptions

UB = 196608
HEAD = """#include "pto/pto-inst.hpp"
using namespace pto;
using Row = Tile<TileType::Vec, float, 1, 256>;
template <int kAt> void bind(Row& tile) { TASSIGN(tile, kAt * 1024); }
constexpr int kTable[] = {0, 8192, 4096};
__global__ __vector__ void kernel(int n, int m) {
  Row tile;
"""
LINE = HEAD.count("\n") + 1


def written(tmp_path, body):
    path = tmp_path / "kernel.cpp"
    path.write_text(f"{HEAD}{body}\n}}\n")
    return path


@pytest.mark.parametrize(
    ("body", "peak"),
    [
        (f"TASSIGN(tile, {UB - 1024});", UB),
        ("TASSIGN<0x800>(tile);", 3072),
        ("int64_t at = 4096; TASSIGN(tile, at);", 5120),
        ("bind<2>(tile); bind<5>(tile);", 6144),
        ("for (int i = 0; i < 40; ++i) TASSIGN(tile, i * 1024);", 40960),
        ("for (int i = 0; i < n; ++i) TASSIGN(tile, (i & 1) * 2048);", 3072),
        ("for (unsigned i = 0; i < n; ++i) TASSIGN(tile, kTable[i % 3]);", 9216),
        ("if (n >= 0 && n < 192) TASSIGN(tile, n * 1024);", UB),
        ("TASSIGN(tile, 0); if (sizeof(int) == 1) TASSIGN(tile, 1 << 20);", 1024),
        ("TASSIGN(tile, n ? 1024 : 8192);", 9216),
    ],
)
def test_each_bounded_form_fits(body, peak, tmp_path):
    report = footprint(written(tmp_path, body))
    assert (report.result["verdict"], report.result["buffers"]) == ("fits", {"UB": {"peak": peak, "capacity": UB}})
    assert report.findings == []


@pytest.mark.parametrize(
    ("body", "excess", "witness"),
    [
        (f"TASSIGN(tile, {UB - 992});", 32, "constant"),
        ("TASSIGN(tile, -32);", 32, "constant"),
        ("for (int i = 0; i <= 192; ++i) TASSIGN(tile, i * 1024);", 1024, "loops"),
        ("if (n >= 0 && n <= 192) TASSIGN(tile, n * 1024);", 1024, "192"),
    ],
)
def test_an_overflow_names_its_site_excess_and_witness(body, excess, witness, tmp_path):
    report = footprint(written(tmp_path, body))
    (finding,) = report.findings
    assert (report.result["verdict"], finding.kind, finding.locations[0].line) == ("overflows", "buffer-overflow", LINE)
    assert finding.facts["excess"] == excess
    assert witness in finding.facts["witness"]


@pytest.mark.parametrize(
    "body",
    [
        "TASSIGN(tile, n);",
        "if (n < 8) TASSIGN(tile, n * 1024);",
        "if (n >= 0 && n * 1024 <= 4096) TASSIGN(tile, int64_t{n} * 1024);",
        "Row four[4]; for (int i = 0; i < n; ++i) TASSIGN(four[i], i * 1024);",
        "TASSIGN(tile, kTable[n]);",
        "TASSIGN(tile, block_idx * 1024);",
        "",
    ],
)
def test_what_is_not_proved_is_unknown(body, tmp_path):
    report = footprint(written(tmp_path, body))
    assert (report.result["verdict"], report.findings[0].kind) == ("unknown", "unbounded-address")


def test_a_range_that_is_never_reached_is_no_overflow(tmp_path):
    body = "if (n >= 0 && n < 150 && m >= 0 && m < 150 && (n ^ 77) + m < 8) TASSIGN(tile, (n + m) * 1024);"
    assert footprint(written(tmp_path, body)).result["verdict"] != "overflows"


@pytest.mark.parametrize(("blocks", "verdict"), [(192, "fits"), (193, "overflows")])
def test_the_block_count_bounds_the_block_index(blocks, verdict, tmp_path):
    path = written(tmp_path, "TASSIGN(tile, block_idx * 1024);")
    assert report_of("footprint", path, "--blocks", blocks)["result"]["verdict"] == verdict


def test_misalignment_and_a_loose_valid_shape_are_reported(tmp_path):
    body = "Tile<TileType::Vec, float, 1, 256, BLayout::RowMajor, 1, -1> part(n); TASSIGN(part, 48);"
    findings = footprint(written(tmp_path, body)).findings
    assert [finding.kind for finding in findings] == ["misaligned-access", "unbounded-address"]
    assert "valid shape" in findings[1].message


@pytest.mark.parametrize(
    ("given", "verdict"),
    [((), "unknown"), (("--set", "length=24576"), "fits"), (("--set", "length=24584"), "overflows")],
)
def test_tiling_values_decide_an_ascend_c_kernel(given, verdict, tmp_path):
    (tmp_path / "k.asc").write_text(
        '#include "kernel_operator.h"\nusing namespace AscendC;\nstruct Plan { uint32_t length; };\n'
        "__global__ __vector__ void k(Plan plan) {\n  TPipe pipe;\n  TQue<TPosition::VECIN, 1> queue;\n"
        "  pipe.InitBuffer(queue, 2, plan.length * 4);\n}\n"
    )
    assert report_of("footprint", tmp_path / "k.asc", *given)["result"]["verdict"] == verdict


def test_both_kinds_of_core_are_analysed():
    peaks = {name: each["peak"] for name, each in footprint(ROOT / "examples/attention.asc").result["buffers"].items()}
    assert peaks == {"UB": 49152, "L1": 131072, "L0A": 65536, "L0B": 65536, "L0C": 65536}
    assert footprint(Path(__file__).with_name("gemm.cpp")).result["buffers"]["L1"]["peak"] == 0x2000 + 64 * 48 * 2


def test_the_map_shows_overlaps_and_headroom(tmp_path):
    shown = kernscope("footprint", written(tmp_path, "TASSIGN(tile, 0);\nTASSIGN(tile, 512);")).stdout
    assert f"1536 of {UB} bytes, {UB - 1536} to spare" in shown
    assert shown.count("overlaps") == 2


def test_a_missing_header_is_named_with_the_hint(tmp_path):
    (tmp_path / "k.cpp").write_text('#include "tensor.h"\n')
    assert "tensor.h" in (message := message_of("footprint", tmp_path / "k.cpp"))
    assert "-I" in message


def test_a_compiler_that_fails_the_calibration_proves_nothing(tmp_path):
    wrapper = tmp_path / "g++"
    wrapper.write_text(
        '#!/bin/bash\ng++ "$@" || exit\n'
        'for word; do [[ $word = -fdump-tree* ]] && sed -i "/# RANGE/d" "${word#*=}"; done\nexit 0\n'
    )
    wrapper.chmod(0o755)
    report = report_of("footprint", written(tmp_path, "TASSIGN(tile, 0);"), env={"KERNSCOPE_CXX": str(wrapper)})
    assert report["result"]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("address", "verdict", "said"), [(0, "fits", "cleared"), (UB, "overflows", "fault of its own")]
)
def test_triage_rules_the_kernels_bindings_in_or_out(address, verdict, said, tmp_path):
    (tmp_path / "run.log").write_text("\n".join([plog(opening()), plog(extension())]))
    source = written(tmp_path, f"TASSIGN(tile, {address});")
    cause = report_of("triage", tmp_path / "run.log", "--source", source)["findings"][0]
    assert cause["facts"]["footprint"] == verdict
    assert said in " ".join(cause["notes"])
    assert (cause["locations"][-1]["line"] == LINE) == (verdict == "overflows")


def random_site(rng):
    term = lambda: rng.choice(["n", "m", "i", f"(n & {rng.randrange(16)})", f"(i % {rng.randint(1, 5)})", "(m > 3)"])  # noqa: E731
    guards = [f"{name} {side}" for name in "nm" for side in (">= 0", f"< {rng.randint(1, 12)}") if rng.random() < 0.85]
    base = f"({term()} {rng.choice('+*+|')} {term()}) * {32 * rng.randint(1, 8)}"
    loop = f"for (int i = 0; i < {rng.choice(['n', '5', 'n + m'])}; ++i)"
    return f"if ({' && '.join(guards) or 'true'}) {loop} TASSIGN(tile, {base});"


def test_no_executed_binding_leaves_what_was_reported_as_its_bound(tmp_path):
    rng = random.Random(8)
    path = written(tmp_path, "\n".join(random_site(rng) for _ in range(60)))
    bounded = {site["line"]: site["end"] for site in footprint(path).result["sites"] if site["end"]}
    executed = set()
    with library.load(path, options=RunOptions(timeline=True)) as kernel:
        for n, m in [(rng.randint(-2, 14), rng.randint(-2, 14)) for _ in range(60)]:
            for buffer in kernel.launch(1, n, m).result["buffers"]:
                assert buffer["end"] <= bounded.get(buffer["line"], 1 << 32)
                executed.add(buffer["line"])
            kernel.close()  # a process draws only its first launch
    assert len(executed & set(bounded)) > 20
