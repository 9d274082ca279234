// Cube: the matrix product.
#pragma once

#include "abi/cube.h"
#include "ascendc/tensors.h"
#include "intrinsics/cube_products.h"

namespace AscendC {

struct MmadParams {
  MmadParams() {}
  MmadParams(uint16_t m, uint16_t n, uint16_t k, bool isBias, int32_t fmOffset, bool enSsparse, bool enWinogradA,
             bool enWinogradB)
      : m(m),
        n(n),
        k(k),
        isBias(isBias),
        fmOffset(fmOffset),
        enSsparse(enSsparse),
        enWinogradA(enWinogradA),
        enWinogradB(enWinogradB) {}
  MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
      : m(m), n(n), k(k), unitFlag(unitFlag), cmatrixSource(cmatrixSource), cmatrixInitVal(cmatrixInitVal) {}

  uint16_t m = 0;
  uint16_t n = 0;
  uint16_t k = 0;
  bool isBias = false;
  int32_t fmOffset = 0;  // this chip ignores this and the next three
  bool enSsparse = false;
  bool enWinogradA = false;
  bool enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false;
  bool cmatrixSource = false;
  bool cmatrixInitVal = true;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace kernscope {

// `bias` is null for the calls that take none.
template <class Sum, class Left, class Right>
void mmad(const char* api, const Place& dst, const Place& a, const Place& b, const Place* bias,
          const AscendC::MmadParams& params, bool sparse = false) {
  if (!cube::check_factors(api, dtype_of<Sum>, dtype_of<Left>, dtype_of<Right>)) return;
  const Place table = bias ? *bias : Place{.space = Space::BT};
  const bool from_table = bias ? bias->space != Space::L0C : params.cmatrixSource;
  const bool from_zero = params.cmatrixInitVal && (bias || !params.isBias);
  cube::multiply(api, dst, a, b,
                 {.type = dtype_of<Left>,
                  .m = params.m,
                  .n = params.n,
                  .k = params.k,
                  .addend = cube::addend_of(dst, table, from_table, from_zero),
                  .unit_flag = params.unitFlag,
                  .align_k = params.kDirectionAlign,
                  .sparse = sparse,
                  .hf32 = cube::cube_registers().rounding()});
}

}  // namespace kernscope

namespace AscendC {

template <class T, class U, class S>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const MmadParams& params) {
  kernscope::mmad<T, U, S>("Mmad", dst.place, fm.place, filter.place, nullptr, params);
}

template <class T, class U, class S, class V>
void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, const LocalTensor<V>& bias,
          const MmadParams& params) {
  if (!std::is_same_v<T, V>) kernscope::bad_argument("Mmad", "the bias must have the type of the result");
  kernscope::mmad<T, U, S>("Mmad", dst.place, fm.place, filter.place, &bias.place, params);
}

template <class T = int32_t, class U = int8_t>
void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                    const MmadParams& params) {
  static_assert(std::is_same_v<U, int8_t>, "sparse factors are int8_t");
  kernscope::mmad<T, U, U>("MmadWithSparse", dst.place, fm.place, filter.place, nullptr, params, true);
}

inline void SetHF32Mode(bool enabled) { kernscope::cube::cube_registers().hf32 = enabled; }
inline void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
inline void SetHF32TransMode(bool tiesAway) { kernscope::cube::cube_registers().hf32_ties_away = tiesAway; }
inline void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which fractals are computed changes speed, never results.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool) {}

}  // namespace AscendC
