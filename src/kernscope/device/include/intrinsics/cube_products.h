// Intrinsics: the matrix product, and the way out of L0C.
#pragma once

#include "intrinsics/cube_loads.h"

namespace kernscope::cube {

// Where the sums start from, as `mad` has it.
inline Place addend_of(const Place& sums, const Place& table, bool from_table, bool from_zero) {
  if (from_zero) return {};
  return from_table ? table : sums;
}

inline bool check_factors(const char* api, DType sum, DType left, DType right) {
  const bool integers = (left == DType::I8 || left == DType::I4) && sum == DType::I32;
  const bool floats = (left == DType::F16 || left == DType::BF16 || left == DType::F32) && sum == DType::F32;
  if (left == right && (integers || floats)) return true;
  bad_argument(
      api,
      "both factors must be half, bfloat16_t or float with a float result, or int8_t or int4b_t with an int32_t one");
  return false;
}

// Without `bias`, the high word of `c` is the offset in the bias table.
template <class Sum, class Left, class Right>
void raw_product(const char* api, Sum* c, Left* a, Right* b, const uint64_t* bias, Product product, bool from_table,
                 bool from_zero) {
  if (!check_factors(api, dtype_of<Sum>, factor_type<Left>, factor_type<Right>)) return;
  const auto [sums, table] = unpacked_offsets(c, Space::L0C, Space::BT);
  product.type = factor_type<Left>;
  product.addend = addend_of(sums, bias ? place_of(*bias, Space::BT) : table, from_table, from_zero);
  product.hf32 = cube_registers().rounding();
  multiply(api, sums, vector::raw(a, Space::L0A), vector::raw(b, Space::L0B), product);
}

// The registers give the scales, and the count and strides of the matrices.
inline void unload_by_registers(const char* api, const Place& dst, const Place& src, Unload given) {
  const CubeRegisters& set = cube_registers();
  if (given.row_major && !set.matrices_set) bad_argument(api, "`nz2ndEn` needs `SetFixpipeNz2ndFlag` first");
  given.conversion.scale = set.scale;
  given.conversion.scales = set.scales;
  given.matrices = set.matrices;
  given.source_matrix_stride = set.source_matrix_stride;
  given.target_matrix_stride = set.target_matrix_stride;
  unload(api, dst, src, given);
}

}  // namespace kernscope::cube

// The longer form has three more operands, for earlier chips.
#define KERNSCOPE_RAW_PRODUCT(name)                                                                                   \
  template <class Sum, class Left, class Right>                                                                       \
  void name(Sum* c, Left* a, Right* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag, bool alignK,             \
            bool fromTable, bool fromZero) {                                                                          \
    kernscope::cube::raw_product(#name, c, a, b, nullptr,                                                             \
                                 {.m = m, .n = n, .k = k, .unit_flag = unitFlag, .align_k = alignK}, fromTable,       \
                                 fromZero);                                                                           \
  }                                                                                                                   \
  template <class Sum, class Left, class Right>                                                                       \
  void name(Sum* c, Left* a, Right* b, uint16_t m, uint16_t k, uint16_t n, uint8_t featureOffset, uint8_t maskOffset, \
            uint8_t unitFlag, bool alignK, bool weightOffset, bool fromTable, bool fromZero) {                        \
    if (featureOffset || maskOffset || weightOffset) kernscope::unsupported("`" #name "` with an offset");            \
    name(c, a, b, m, k, n, unitFlag, alignK, fromTable, fromZero);                                                    \
  }
KERNSCOPE_RAW_PRODUCT(mad)
KERNSCOPE_RAW_PRODUCT(mad_s4)

template <class Sum, class Left, class Right>
void mad(Sum* c, Left* a, Right* b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag, bool alignK,
         bool fromTable, bool fromZero) {
  kernscope::cube::raw_product("mad", c, a, b, &bias,
                               {.m = m, .n = n, .k = k, .unit_flag = unitFlag, .align_k = alignK}, fromTable, fromZero);
}

inline void mad_sp(int32_t* c, int8_t* a, int8_t* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
                   bool fromTable, bool fromZero) {
  kernscope::cube::raw_product("mad_sp", c, a, b, nullptr,
                               {.m = m, .n = n, .k = k, .unit_flag = unitFlag, .sparse = true}, fromTable, fromZero);
}

// The second form has the same operands, packed into two words.
#define KERNSCOPE_RAW_UNLOAD(name, To)                                                                           \
  template <class T, class Sum>                                                                                  \
  void name(T* dst, Sum* src, uint8_t /* sid */, uint16_t n, uint16_t m, uint32_t dstStride, uint16_t srcStride, \
            uint8_t unitFlag, uint64_t mode, uint8_t relu, bool splitChannels, bool rowMajor) {                  \
    using namespace kernscope;                                                                                   \
    if (relu > 1) unsupported("`" #name "` with a ReLU mode above 1");                                           \
    cube::unload_by_registers(#name, vector::raw(dst, Space::To), vector::raw(src, Space::L0C),                  \
                              {.conversion = {dtype_of<Sum>, dtype_of<T>, QuantMode_t(mode), relu == 1},         \
                               .m = m,                                                                           \
                               .n = n,                                                                           \
                               .source_stride = srcStride,                                                       \
                               .target_stride = dstStride,                                                       \
                               .row_major = rowMajor,                                                            \
                               .split_channels = splitChannels,                                                  \
                               .unit_flag = unitFlag});                                                          \
  }                                                                                                              \
  template <class T, class Sum>                                                                                  \
  void name(T* dst, Sum* src, uint64_t shape, uint64_t config) {                                                 \
    using kernscope::field;                                                                                      \
    name(dst, src, 0, field(shape, 4, 12), field(shape, 16, 16), field(shape, 32, 32), field(config, 0, 16),     \
         field(config, 32, 2), field(config, 34, 5), field(config, 39, 3), field(config, 42, 1),                 \
         field(config, 43, 1));                                                                                  \
  }
KERNSCOPE_RAW_UNLOAD(copy_matrix_cc_to_gm, GM)
KERNSCOPE_RAW_UNLOAD(copy_matrix_cc_to_cbuf, L1)
