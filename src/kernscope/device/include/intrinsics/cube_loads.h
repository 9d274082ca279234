// Intrinsics: loads and fills of L1, L0A and L0B.
#pragma once

#include "abi/cube.h"
#include "kernscope/builtins.h"
#include "kernscope/raw.h"

namespace kernscope::cube {

// Whether the source's address rises or falls from one repeat to the next. Host code has other uses for these names.
enum addr_cal_mode_t { inc, dec };

// `void` stands for int4b_t, which has no pointers of its own.
template <class T>
inline constexpr DType factor_type = std::is_void_v<T> ? DType::I4 : dtype_of<T>;

inline int32_t stride_towards(int mode, uint16_t stride) { return mode == dec ? -stride : stride; }

// `config` has 16 bits each for the repeats, the blocks of each and the gap between them.
template <class Value>
void fill_packed(const char* api, const Place& dst, uint64_t config, Value value) {
  fill(api, dst, sizeof(Value), Scalar::of(value), field(config, 0, 16), field(config, 16, 16), field(config, 32, 16));
}

}  // namespace kernscope::cube

using kernscope::cube::addr_cal_mode_t;

#define KERNSCOPE_RAW_LOAD(name, From, To, Element, ...)                                                               \
  __VA_ARGS__ void name(Element* dst, const Element* src, uint16_t first, uint8_t repeat, uint16_t srcStride,          \
                        uint16_t dstGap, uint8_t /* sid */, addr_cal_mode_t mode) {                                    \
    using namespace kernscope;                                                                                         \
    cube::load_fractals(#name, vector::raw(dst, Space::To), vector::raw(src, Space::From), cube::factor_type<Element>, \
                        {first, repeat, cube::stride_towards(mode, srcStride), dstGap});                               \
  }
KERNSCOPE_RAW_LOAD(load_gm_to_cbuf, GM, L1, T, template <class T>)
KERNSCOPE_RAW_LOAD(load_gm_to_ca, GM, L0A, T, template <class T>)
KERNSCOPE_RAW_LOAD(load_gm_to_cb, GM, L0B, T, template <class T>)
KERNSCOPE_RAW_LOAD(load_gm_to_ca_s4, GM, L0A, void, inline)
KERNSCOPE_RAW_LOAD(load_gm_to_cb_s4, GM, L0B, void, inline)

#define KERNSCOPE_RAW_LOAD_FROM_L1(name, To, Element, ...)                                                    \
  __VA_ARGS__ void name(Element* dst, const Element* src, uint16_t first, uint8_t repeat, uint16_t srcStride, \
                        uint16_t dstGap, uint8_t /* sid */, bool transpose, addr_cal_mode_t mode) {           \
    using namespace kernscope;                                                                                \
    constexpr DType kType = cube::factor_type<Element>;                                                       \
    if (transpose && bits_in(kType) != 16) return bad_argument(#name, "it transposes 16-bit elements alone"); \
    cube::load_fractals(#name, vector::raw(dst, Space::To), vector::raw(src, Space::L1), kType,               \
                        {first, repeat, cube::stride_towards(mode, srcStride), dstGap, 0, transpose});        \
  }
KERNSCOPE_RAW_LOAD_FROM_L1(load_cbuf_to_ca, L0A, T, template <class T>)
KERNSCOPE_RAW_LOAD_FROM_L1(load_cbuf_to_cb, L0B, T, template <class T>)
KERNSCOPE_RAW_LOAD_FROM_L1(load_cbuf_to_ca_s4, L0A, void, inline)
KERNSCOPE_RAW_LOAD_FROM_L1(load_cbuf_to_cb_s4, L0B, void, inline)

#define KERNSCOPE_RAW_TRANSPOSING_LOAD(name, To, Element, ...)                                                       \
  __VA_ARGS__ void name(Element* dst, const Element* src, uint16_t first, uint8_t repeat, uint16_t srcStride,        \
                        uint16_t dstGap, bool descending, uint16_t dstFractalGap) {                                  \
    using namespace kernscope;                                                                                       \
    cube::load_fractals(#name, vector::raw(dst, Space::To), vector::raw(src, Space::L1), cube::factor_type<Element>, \
                        {first, repeat, cube::stride_towards(descending, srcStride), dstGap, dstFractalGap, true});  \
  }
KERNSCOPE_RAW_TRANSPOSING_LOAD(load_cbuf_to_ca_transpose, L0A, T, template <class T>)
KERNSCOPE_RAW_TRANSPOSING_LOAD(load_cbuf_to_cb_transpose, L0B, T, template <class T>)
KERNSCOPE_RAW_TRANSPOSING_LOAD(load_cbuf_to_cb_transpose_s4, L0B, void, inline)

// `both` has the data's offset in its low word, and that of the indices in its high one.
inline void load_cbuf_to_cb_sp(int8_t* dst, const int8_t* both, uint16_t first, uint8_t repeat) {
  using namespace kernscope;
  const auto [data, indices] = unpacked_offsets(both, Space::L1, Space::L1);
  cube::load_sparse("load_cbuf_to_cb_sp", vector::raw(dst, Space::L0B), data, indices, first, repeat);
}

#define KERNSCOPE_RAW_WINDOWS(name, To, Element, ...)                                                               \
  __VA_ARGS__ void name(Element* dst, const Element* src, uint16_t columns, uint16_t rows, uint16_t firstColumn,    \
                        uint16_t firstRow, uint8_t strideW, uint8_t strideH, uint8_t filterW, uint8_t filterH,      \
                        uint8_t dilationW, uint8_t dilationH, bool wideFilter, bool tallFilter, bool transpose,     \
                        bool secondMap, uint16_t channels) {                                                        \
    using namespace kernscope;                                                                                      \
    const cube::CubeRegisters& set = cube::cube_registers();                                                        \
    cube::load_windows(#name, vector::raw(dst, Space::To), vector::raw(src, Space::L1), cube::factor_type<Element>, \
                       {set.maps[secondMap], channels, firstRow, rows, firstColumn, columns, strideW, strideH,      \
                        filterW + 256u * wideFilter, filterH + 256u * tallFilter, dilationW, dilationH, transpose,  \
                        set.padding, set.repeat, set.boundary});                                                    \
  }
KERNSCOPE_RAW_WINDOWS(img2colv2_cbuf_to_ca, L0A, T, template <class T>)
KERNSCOPE_RAW_WINDOWS(img2colv2_cbuf_to_cb, L0B, T, template <class T>)
KERNSCOPE_RAW_WINDOWS(img2colv2_cbuf_to_ca_s4, L0A, void, inline)

// The value's own type says how wide the pattern is, whatever the target points to.
#define KERNSCOPE_RAW_FILL(name, To, Value)                                                                \
  inline void name(void* dst, int64_t config, Value value) {                                               \
    kernscope::cube::fill_packed(#name, kernscope::vector::raw(dst, kernscope::Space::To), config, value); \
  }
#define KERNSCOPE_RAW_FILLS(name, To)             \
  KERNSCOPE_RAW_FILL(name, To, half)              \
  KERNSCOPE_RAW_FILL(name, To, uint32_t)          \
  KERNSCOPE_RAW_FILL(name##_bf16, To, bfloat16_t) \
  KERNSCOPE_RAW_FILL(name##_h, To, half)          \
  KERNSCOPE_RAW_FILL(name##_ui, To, uint32_t)
KERNSCOPE_RAW_FILLS(create_cbuf_matrix, L1)
// PTO passes 16-bit integers as they are, and its tests for boards expect them in every element.
template <std::integral T>
  requires(sizeof(T) == 2)
void create_cbuf_matrix(T* dst, int64_t config, T value) {
  create_cbuf_matrix(dst, config, half::from_bits(value));
}
KERNSCOPE_RAW_FILLS(create_ca_matrix, L0A)
KERNSCOPE_RAW_FILLS(create_cb_matrix, L0B)
