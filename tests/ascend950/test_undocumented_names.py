"""What the vendor's own kernels for the 950 rely on, although no page lists it."""

import numpy as np
import pytest

import kernscope

SOURCE = """
#include "../kernel_operator.h"
#include "kernel_basic_intf.h"
#include "tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Names, ASCENDC_TPL_DTYPE_DECL(type, DT_INT32, DT_INT64) ASCENDC_TPL_BOOL_DECL(packed, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DTYPE_SEL(type, DT_INT64)), ASCENDC_TPL_BOOL_SEL(packed, 0, 1));

namespace own {
typedef int32_t int4 __attribute__((ext_vector_type(4)));
}
using namespace own;
using namespace AscendC;

template <int type, bool packed>
__global__ __vector__ void names(GM_ADDR z) {
  using T = typename TypeFromId<type>::type;
  static_assert(layoutZSatSMrgZRndR.satMode == Reg::SatMode::SAT && AscendCUtils::GetBitSize(2) == 16);
  ASSERT_MSG(z != nullptr, "no result for the type %d", type);
  GlobalTensor<uint8_t> bytes;
  bytes.SetGlobalBuffer(z, 32);
  const GlobalTensor<T> words = bytes.ReinterpretCast<T>();
  const int4 four = {TWO, THREE, FOUR, ONE_BLOCK_SIZE};
  words.SetValue(0, words.GetSize());
  words.SetValue(1, four.x + four.y + four.z + four.w);
  words.SetValue(2, get_repeat_ceiling(VECTOR_REG_WIDTH_2XVL + 1, GetVecLen()));
  words.SetValue(3, packed ? get_para_base() : 0);
}
"""
INT64, PACKED = 9, 1 << 8


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    source = tmp_path_factory.mktemp("repository") / "names" / "op_kernel" / "names.cpp"
    source.parent.mkdir(parents=True)
    source.write_text(SOURCE)
    with kernscope.load(source, chip="950") as loaded:
        yield loaded


def test_their_values(kernel):
    z = np.zeros(4, np.int64)
    assert kernel.launch(1, kernscope.out(z), tiling_key=INT64).findings == []
    assert list(z) == [4, 41, 3, 0]


def test_the_packed_arguments_are_not_modelled(kernel):
    report = kernel.launch(1, kernscope.out(np.zeros(4, np.int64)), tiling_key=INT64 | PACKED)
    assert [finding.kind for finding in report.findings] == ["unsupported"]
    assert "get_para_base" in report.findings[0].message
