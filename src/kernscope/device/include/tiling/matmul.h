// The host's Matmul tilers.
#pragma once

#include "abi/matmul_tiler.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

struct TCubeTiling : AscendC::tiling::TCubeTiling {
#define KERNSCOPE_FIELD(name) KERNSCOPE_ACCESSORS(int32_t, name)
  KERNSCOPE_CUBE_TILING_FIELDS(KERNSCOPE_FIELD)
#undef KERNSCOPE_FIELD
  KERNSCOPE_SAVING(TCubeTiling)
};

}  // namespace optiling

namespace matmul_tiling {

enum class DataType : int32_t {
  DT_FLOAT,
  DT_FLOAT16,
  DT_INT8,
  DT_INT32,
  DT_UINT8,
  DT_INT16 = 6,
  DT_UINT16,
  DT_UINT32,
  DT_INT64,
  DT_UINT64,
  DT_BF16 = 27,
  DT_UNDEFINED,
  DT_INT4,
  DT_BFLOAT16 = 33,
  DT_HIFLOAT8,
  DT_FLOAT8_E4M3FN,
  DT_FLOAT8_E5M2,
  DT_FLOAT4_E2M1,
  DT_FLOAT8_E8M0,
  DT_FLOAT4_E1M2
};
enum class TPosition : int32_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  TSCM
};
enum class CubeFormat : int32_t { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR };
enum class MatrixTraverse : int32_t { NOSET, FIRSTM, FIRSTN };
enum class MatrixMadType : int32_t { NORMAL, HF32 };
enum class DequantType : int32_t { SCALAR, TENSOR };
enum class ScheduleType : int32_t { INNER_PRODUCT, OUTER_PRODUCT, N_BUFFER_33 };

struct PlatformInfo {
  platform_ascendc::SocVersion socVersion;
  uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};

struct MatmulConfigParams {
  MatmulConfigParams(int32_t type = 1, bool cacheUb = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                     MatrixTraverse order = MatrixTraverse::NOSET, bool byVector = false)
      : mmConfigType(type), enableL1CacheUB(cacheUb), scheduleType(schedule), traverse(order), enVecND2NZ(byVector) {}

  int32_t mmConfigType;
  bool enableL1CacheUB;
  ScheduleType scheduleType;
  MatrixTraverse traverse;
  bool enVecND2NZ;
};

// Each setter returns 0, for success. Those with no parameter names cannot change our tiling.
class MatmulApiTilingBase {
 public:
  MatmulApiTilingBase() {}
  explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC&) {}
  explicit MatmulApiTilingBase(const PlatformInfo& platform) {
    SetBufferSpace(platform.l1Size, platform.l0CSize, platform.ubSize);
  }
  virtual ~MatmulApiTilingBase() = default;

  int32_t SetAType(TPosition pos, CubeFormat, DataType dataType, bool isTrans = false) {
    constraints_.a_in_l1 = pos == TPosition::TSCM;
    constraints_.a_transposed = isTrans;
    if (pos == TPosition::TSCM) constraints_.least_single.m = INT32_MAX;  // a factor in L1 is not split
    constraints_.factor_bits = bits_in(dataType);
    return 0;
  }
  int32_t SetBType(TPosition pos, CubeFormat, DataType, bool isTrans = false) {
    constraints_.b_in_l1 = pos == TPosition::TSCM;
    constraints_.b_transposed = isTrans;
    if (pos == TPosition::TSCM) constraints_.least_single.n = INT32_MAX;
    return 0;
  }
  int32_t SetCType(TPosition pos, CubeFormat, DataType dataType) {
    constraints_.result_bits = bits_in(dataType);
    constraints_.result_bytes_in_ub = pos >= TPosition::VECIN && pos <= TPosition::VECCALC ? bits_in(dataType) / 8 : 0;
    return 0;
  }
  int32_t SetBiasType(TPosition, CubeFormat, DataType) { return 0; }
  int32_t SetDequantType(DequantType) { return 0; }
  int32_t SetMadType(MatrixMadType) { return 0; }
  int32_t SetSparse(bool = false) { return 0; }
  int32_t SetDoubleBuffer(bool, bool, bool, bool, bool = true, bool = true) { return 0; }
  int32_t SetShape(int32_t m, int32_t n, int32_t k) {
    constraints_.shape = {m, n, k};
    return 0;
  }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
  int32_t SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb) {
    tiling_.M = m;
    tiling_.N = n;
    tiling_.Ka = ka;
    tiling_.Kb = kb;
    return 0;
  }
  int32_t EnableBias(bool isBias = false) {
    tiling_.isBias = isBias;
    return 0;
  }
  int32_t SetBias(bool isBias = false) { return EnableBias(isBias); }
  int32_t SetFixSplit(int32_t baseM = -1, int32_t baseN = -1, int32_t baseK = -1) {
    constraints_.base = {baseM, baseN, baseK};
    return 0;
  }
  int32_t SetSplitRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                        int32_t minK = -1) {
    constraints_.most_base = {maxM, maxN, maxK};
    constraints_.least_base = {minM, minN, minK};
    return 0;
  }
  int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t /* btSize */ = -1) {
    constraints_.l1_bytes = l1Size;
    constraints_.l0c_bytes = l0CSize;
    constraints_.ub_bytes = ubSize;
    return 0;
  }
  int32_t SetTraverse(MatrixTraverse traverse) {
    tiling_.iterateOrder = traverse == MatrixTraverse::FIRSTN;
    return 0;
  }
  void SetMatmulConfigParams(const MatmulConfigParams& params = {}) {
    constraints_.outer_product = params.scheduleType == ScheduleType::OUTER_PRODUCT;
    if (params.traverse != MatrixTraverse::NOSET) SetTraverse(params.traverse);
  }
  void SetMatmulConfigParams(int32_t type, bool cacheUb, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                             MatrixTraverse order = MatrixTraverse::NOSET, bool byVector = false) {
    SetMatmulConfigParams({type, cacheUb, schedule, order, byVector});
  }

#define KERNSCOPE_SET_LAYOUT(Name, Info, S, D)                          \
  int32_t Name(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d) { \
    tiling_.Info##B = b;                                                \
    tiling_.Info##S = s;                                                \
    tiling_.Info##N = n;                                                \
    tiling_.Info##G = g;                                                \
    tiling_.Info##D = d;                                                \
    return 0;                                                           \
  }
  KERNSCOPE_SET_LAYOUT(SetALayout, ALayoutInfo, S, D)
  KERNSCOPE_SET_LAYOUT(SetBLayout, BLayoutInfo, S, D)
  KERNSCOPE_SET_LAYOUT(SetCLayout, CLayoutInfo, S1, S2)
  int32_t SetBatchNum(int32_t batch) {
    tiling_.BatchNum = batch;
    return 0;
  }
  int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k) {
    return SetALayout(batchA, m, 1, 1, k) | SetBLayout(batchB, n, 1, 1, k) |
           SetCLayout(batchA > batchB ? batchA : batchB, m, 1, 1, n);
  }

  int32_t GetBaseM() const { return tiling_.baseM; }
  int32_t GetBaseN() const { return tiling_.baseN; }
  int32_t GetBaseK() const { return tiling_.baseK; }

  // -1 if the constraints cannot be met.
  int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) {
    kernscope::cube::Extent& shape = constraints_.shape;
    // Either of a shape and the original shape stands in for the other.
    const auto complete = [](int32_t& part, int32_t& whole) {
      if (part <= 0) part = whole;
      if (whole <= 0) whole = part;
    };
    complete(shape.m, tiling_.M);
    complete(shape.n, tiling_.N);
    complete(shape.k, tiling_.Ka);
    complete(shape.k, tiling_.Kb);
    tiling_.batchM = tiling_.batchN = tiling_.singleBatchM = tiling_.singleBatchN = 1;
    if (!kernscope::cube::choose_tiling(constraints_, tiling_)) return -1;
    tiling = tiling_;
    return 0;
  }

 protected:
  static int32_t bits_in(DataType type) {
    using enum DataType;
    if (type == DT_INT4 || type == DT_FLOAT4_E2M1 || type == DT_FLOAT4_E1M2) return 4;
    if (type == DT_INT8 || type == DT_UINT8 || type >= DT_HIFLOAT8) return 8;
    if (type == DT_INT64 || type == DT_UINT64) return 64;
    return type == DT_FLOAT || type == DT_INT32 || type == DT_UINT32 ? 32 : 16;
  }

  kernscope::cube::TilingConstraints constraints_;
  AscendC::tiling::TCubeTiling tiling_;
};

class MatmulApiTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;

  int32_t SetDim(int32_t dim) {
    constraints_.cores = dim;
    return 0;
  }
  int32_t SetSingleShape(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    constraints_.single = {m, n, k};
    return 0;
  }
  int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1, int32_t minN = -1,
                         int32_t minK = -1) {
    constraints_.most_single = {maxM, maxN, maxK};
    constraints_.least_single = {minM, minN, minK};
    return 0;
  }
  int32_t SetAlignSplit(int32_t m, int32_t n, int32_t k) {
    constraints_.single_multiple = {m, n, k};
    return 0;
  }
  void EnableMultiCoreSplitK(bool flag) { constraints_.split_k = flag; }
  void SetSplitK(bool flag) { EnableMultiCoreSplitK(flag); }
  int32_t GetSingleShape(int32_t& m, int32_t& n, int32_t& k) const {
    m = tiling_.singleCoreM;
    n = tiling_.singleCoreN;
    k = tiling_.singleCoreK;
    return 0;
  }
  int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim) const {
    if (!tiling_.usedCoreNum) return -1;
    dim = tiling_.usedCoreNum;
    mDim = kernscope::divide_up(constraints_.shape.m, tiling_.singleCoreM);
    nDim = kernscope::divide_up(constraints_.shape.n, tiling_.singleCoreN);
    return 0;
  }
};

class BatchMatmulTiling : public MatmulApiTilingBase {
 public:
  using MatmulApiTilingBase::MatmulApiTilingBase;
};

}  // namespace matmul_tiling
