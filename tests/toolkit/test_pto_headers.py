"""A toolkit's PTO headers, and the compiler flags of PTO's own projects."""

import subprocess

import numpy as np
import pytest
from kernels import SMALL_TOOLKIT
from support import kernscope, line_of, need, report_of, written

import kernscope as api

KERNEL = """#include <pto/pto-inst.hpp>
using namespace pto;
__global__ __vector__ void copy(__gm__ float* x, __gm__ float* z, int blocks, int waits) {
  Tile<TileType::Vec, float, 1, 8> tile;
  TASSIGN(tile, 64);
  TLOAD(tile, x, blocks);
  if (waits) pipe_barrier(PIPE_ALL);
  TSTORE(z, tile);
}
"""
PLACED_TALL = """  Tile<TileType::Vec, float, 8192, 8, 20, CompactMode::Normal> compact;
  Tile<TileType::Vec, float, 8192, 8, 20> plain;
  TASSIGN(compact, 0);
  TASSIGN(plain, 0);
  TASSIGN(tile, 64);
"""
FOR_ONE_CORE = """#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __aicore__ void which() { AscendC::printf(ONLY); }
int main() {
  aclrtSetDevice(0);
  which<<<1, nullptr, nullptr>>>();
  aclrtSynchronizeDevice();
}
"""
ONLY = '#ifdef __DAV_CUBE__\n#define ONLY "cube;"\n#else\n#define ONLY "vec;"\n#endif\n'


def test_tiles_are_bounded_and_ordered(tmp_path):
    need("clang++-19")
    source = written(tmp_path / "copy.cpp", KERNEL)
    x, z = np.arange(16, dtype=np.float32), np.zeros(8, np.float32)
    with api.load(source, cann_path=SMALL_TOOLKIT) as kernel:

        def found(blocks, waits):
            report = kernel.launch(1, x, api.out(z), blocks, waits)
            return [(finding.kind, finding.locations[0].line) for finding in report.findings]

        assert found(2, 1) == [("out-of-bounds", line_of(source, "TLOAD"))]
        assert found(1, 0) == [("pipe-race", line_of(source, "TSTORE"))]
        assert found(1, 1) == []
    np.testing.assert_array_equal(z, x[:8])


def test_a_compact_tile_takes_room_for_its_valid_part(tmp_path):
    need("clang++-19")
    tall = KERNEL.replace("  TASSIGN(tile, 64);\n", PLACED_TALL)
    x, z = np.arange(8, dtype=np.float32), np.zeros(8, np.float32)
    with api.load(written(tmp_path / "tall.cpp", tall), cann_path=SMALL_TOOLKIT) as kernel:
        findings = kernel.launch(1, x, api.out(z), 1, 1).findings
    assert [(finding.kind, finding.locations[0].line) for finding in findings] == [
        ("buffer-overflow", line_of(tmp_path / "tall.cpp", "TASSIGN(plain"))
    ]


@pytest.mark.parametrize("core", ["vec", "cube"])
def test_the_architecture_names_the_core(tmp_path, core):
    source = written(tmp_path / "which.cpp", ONLY + FOR_ONE_CORE)
    compiler = kernscope("toolkit").stdout.strip() + "/bin/bisheng"
    subprocess.run([compiler, "-xcce", f"--cce-aicore-arch=dav-c220-{core}", source, "-o", tmp_path / "a"], check=True)
    assert report_of("run", tmp_path / "a")["stdout"].count(f"{core};") == 1
