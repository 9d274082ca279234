"""`footprint` on the 950."""

import pytest
from support import message_of, report_of, written

KIB = 1024
HYBRID = """#include "kernel_operator.h"
using namespace AscendC;
template <int kWords>
__simt_vf__ inline void stage(__gm__ int* y) {
  __ubuf__ int first[kWords], second[kWords];
  first[threadIdx.x] = second[threadIdx.x] = 1;
  y[threadIdx.x] = first[0] + second[0];
}
__aicore__ inline void reserve(uint32_t kib) {
  TPipe pipe;
  TBuf<> small, large;
  pipe.InitBuffer(small, 1024);
  Mutex::Lock<PIPE_V>(AllocMutexID());
  pipe.InitBuffer(large, (kib - 1) * 1024);
}
"""
PURE = """#include "simt_api/asc_simt.h"
__global__ void kernel(float* y) {
  __ubuf__ float fixed[4096];
  extern __ubuf__ float rest[];
  y[threadIdx.x] = fixed[threadIdx.x] + rest[threadIdx.x];
}
"""
THREADS = "asc_vf_call<stage<1024>>(dim3(32), y);"  # 8 KiB of arrays


def footprint(path, *flags):
    report = report_of("footprint", path, "--chip", "950", *flags)
    ub = report["result"]["buffers"]["UB"]
    excess = [finding["facts"]["excess"] for finding in report["findings"] if finding["severity"] == "error"]
    return report["result"]["verdict"], ub["peak"] and ub["peak"] / KIB, ub["capacity"] / KIB, excess


@pytest.mark.parametrize(
    ("bodies", "flags", "expected"),
    [
        (["reserve(248);", f"reserve(208); {THREADS}"], (), ("fits", 248, 248, [])),
        ([f"reserve(209); {THREADS}"], (), ("overflows", 217, 216, [KIB])),
        ([f"if (n) reserve(230); else {THREADS}"], (), ("unknown", 238, 216, [])),
        ([f"{THREADS} asc_vf_call<stage<27 * 1024>>(dim3(32), y);"], (), ("overflows", 224, 216, [8 * KIB])),
        ([f"reserve(9); {THREADS}"], ("--dynamic-ub", 8 * KIB), ("overflows", 17, 216, [KIB])),
    ],
)
def test_arrays_buffers_and_the_threads_cache_share_ub(bodies, flags, expected, tmp_path):
    kernels = [
        f"__global__ __vector__ void k{at}(__gm__ int* y, int n) {{ {body} }}\n" for at, body in enumerate(bodies)
    ]
    assert footprint(written(tmp_path / "kernel.asc", HYBRID + "".join(kernels)), *flags) == expected


def test_a_dynamic_array_is_as_large_as_the_launch_says(tmp_path):
    source = written(tmp_path / "kernel.asc", PURE)
    assert "--dynamic-ub" in message_of("footprint", source, "--chip", "950")
    assert footprint(source, "--dynamic-ub", 200 * KIB) == ("fits", 216, 216, [])
    assert footprint(source, "--dynamic-ub", 200 * KIB + 1)[::3] == ("overflows", [32])
    assert "no dynamic UB" in message_of("footprint", source, "--dynamic-ub", 32)
