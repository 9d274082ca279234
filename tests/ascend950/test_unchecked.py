from support import report_of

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
