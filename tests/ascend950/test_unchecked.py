from support import need, places, report_of

SOURCE = """
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void kernel(bool sums) {
  LocalTensor<float> x(TPosition::VECCALC, 0, 256), y(TPosition::VECCALC, 1024, 256);
  LocalTensor<uint8_t> space(TPosition::VECCALC, 2048, 8192);
  Duplicate(x, 1.0f, 256);
  sums ? Sum(y, x, space, SumParams{1, 256, 256}) : Erf(y, x, space, 256);
}
int main(int count, char**) {
  aclrtSetDevice(0);
  kernel<<<1>>>(count > 1);
}
"""


def test_the_report_names_temporary_space_that_was_not_checked(tmp_path):
    source = tmp_path / "space.asc"
    source.write_text(SOURCE)
    checked, unchecked = (report_of("run", "--chip", "950", source, "--", *words) for words in ([], ["sum"]))
    assert checked["findings"] == unchecked["findings"] == []
    assert "temporary space" not in str(checked["result"]["not_checked"])
    assert "temporary space" in str(unchecked["result"]["not_checked"])


def test_gcc_is_refused_for_halves_in_threads_and_clang_checks_them(tmp_path):
    source = tmp_path / "halves.asc"
    source.write_text(
        """#include "acl/acl.h"
#include "simt_api/asc_fp16.h"
__global__ void widen(half* x, float* y) { y[threadIdx.x] = __half2float(x[64]); }
int main() {
  void* memory;
  aclrtSetDevice(0);
  aclrtMalloc(&memory, 32, ACL_MEM_MALLOC_HUGE_FIRST);
  widen<<<1, 1, 0, nullptr>>>((half*)memory, (float*)memory);
  aclrtSynchronizeDevice();
  aclrtFree(memory);
}
"""
    )
    refused = report_of("run", "--chip", "950", source, env={"KERNSCOPE_CXX": "g++"})
    assert refused["status"] == "incomplete"
    assert "install clang" in refused["findings"][0]["help"]
    need("clang++-19")
    assert places(report_of("run", "--chip", "950", source, env={"KERNSCOPE_CXX": "clang++-19"})) == [
        ("out-of-bounds", 3)
    ]
