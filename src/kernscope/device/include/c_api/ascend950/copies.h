// The C API's copies on the 950. Lengths are in bytes, and a stride runs from the start of one burst to that of the
// next.
#pragma once

#include "abi/loop_mode.h"
#include "c_api/system.h"

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

namespace kernscope::vector {

struct StridedBursts {
  uint32_t count;
  uint32_t length;
  int64_t gm_stride = 0;
  int64_t ub_stride = 0;
};

inline void copy_strided(const char* api, const Place& dst, const Place& src, uint32_t element, StridedBursts given,
                         Padding padding = {}) {
  const auto [count, length, gm_stride, ub_stride] = given;
  if (count <= 1) return copy_padded(api, dst, src, element, {count, length, 0, 0}, padding);
  const int64_t row = round_up((padding.left + padding.right) * element + length, kBlockBytes);
  const bool compact = ub_stride == length && length % kBlockBytes;
  if (!compact && (ub_stride % kBlockBytes || ub_stride < row)) {
    return bad_argument(
        api,
        "the stride in UB is %ld bytes; from start to start it is `len_burst`, or whole blocks of at least %ld bytes",
        ub_stride, row);
  }
  const int64_t gm_gap = gm_stride - length, ub_gap = compact ? 0 : (ub_stride - row) / kBlockBytes;
  const bool loads = src.space == Space::GM;
  copy_padded(api, dst, src, element, {count, length, loads ? gm_gap : ub_gap, loads ? ub_gap : gm_gap, compact},
              padding);
}

inline void load_strided(const char* api, void* dst, const void* src, uint32_t element, StridedBursts bursts,
                         Padding padding = {}) {
  if (!padding.given && (padding.left || padding.right))
    unsupported("`%s` that pads with a burst's first element", api);
  padding.value = registers().pad_value;
  copy_strided(api, raw(dst, Space::UB), raw(src, Space::GM), element, bursts, padding);
}

inline void store_strided(const char* api, void* dst, const void* src, uint32_t element, StridedBursts bursts) {
  copy_strided(api, raw(dst, Space::GM), raw(src, Space::UB), element, bursts);
}

}  // namespace kernscope::vector

inline void asc_copy_gm2ub(void* dst, const void* src, uint32_t size) {
  kernscope::vector::load_strided("asc_copy_gm2ub", dst, src, 1, {1, size});
}
inline void asc_copy_gm2ub(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_stride,
                           uint16_t dst_stride) {
  kernscope::vector::load_strided("asc_copy_gm2ub", dst, src, 1, {n_burst, len_burst, src_stride, dst_stride});
}
KERNSCOPE_SYNC_FORM(asc_copy_gm2ub)

inline void asc_copy_ub2gm(void* dst, const void* src, uint32_t size) {
  kernscope::vector::store_strided("asc_copy_ub2gm", dst, src, 1, {1, size});
}
inline void asc_copy_ub2gm(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t dst_stride,
                           uint16_t src_stride) {
  kernscope::vector::store_strided("asc_copy_ub2gm", dst, src, 1, {n_burst, len_burst, dst_stride, src_stride});
}
KERNSCOPE_SYNC_FORM(asc_copy_ub2gm)

// How the L2 cache is used changes speed, never results.
template <class T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, uint8_t left, uint8_t right,
                          bool constant_pad, auto /* l2_cache_mode */, int64_t src_stride, uint32_t dst_stride) {
  kernscope::vector::load_strided("asc_copy_gm2ub_align", dst, src, sizeof(T),
                                  {n_burst, len_burst, src_stride, dst_stride}, {constant_pad, left, right});
}
template <class T>
void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t size) {
  kernscope::vector::load_strided("asc_copy_gm2ub_align", dst, src, sizeof(T), {1, size});
}
KERNSCOPE_SYNC_FORM(asc_copy_gm2ub_align)

template <class T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, auto /* l2_cache_mode */,
                          int64_t dst_stride, uint32_t src_stride) {
  kernscope::vector::store_strided("asc_copy_ub2gm_align", dst, src, sizeof(T),
                                   {n_burst, len_burst, dst_stride, src_stride});
}
template <class T>
void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t size) {
  kernscope::vector::store_strided("asc_copy_ub2gm_align", dst, src, sizeof(T), {1, size});
}
KERNSCOPE_SYNC_FORM(asc_copy_ub2gm_align)

// This one counts blocks and gaps, as on A2.
inline void asc_copy_ub2ub(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap,
                           uint16_t dst_gap) {
  using namespace kernscope::vector;
  copy_blocks("asc_copy_ub2ub", raw(dst), raw(src), 1, {n_burst, len_burst, src_gap, dst_gap});
}
inline void asc_copy_ub2ub(void* dst, const void* src, uint32_t size) {
  using namespace kernscope::vector;
  copy_elements("asc_copy_ub2ub", raw(dst), raw(src), size, 8);
}
KERNSCOPE_SYNC_FORM(asc_copy_ub2ub)

template <class T>
void asc_set_copy_pad_val(T pad_value) {
  AscendC::SetPadValue(pad_value);
}

#define KERNSCOPE_C_LOOP_STRIDES(name, into_ub, level)                      \
  inline void name(uint64_t src_stride, uint64_t dst_stride) {              \
    kernscope::CopyLoop& loop = kernscope::loop_mode(into_ub).loops[level]; \
    loop = {loop.count, src_stride, dst_stride};                            \
  }
#define KERNSCOPE_C_LOOPS(prefix, into_ub)                                     \
  inline void prefix##_loop_size(uint64_t inner_count, uint64_t outer_count) { \
    auto [inner, outer] = kernscope::loop_mode(into_ub).loops;                 \
    inner.count = inner_count;                                                 \
    outer.count = outer_count;                                                 \
    kernscope::set_loop_mode(#prefix "_loop_size", into_ub, inner, outer);     \
  }                                                                            \
  KERNSCOPE_C_LOOP_STRIDES(prefix##_loop1_stride, into_ub, 0)                  \
  KERNSCOPE_C_LOOP_STRIDES(prefix##_loop2_stride, into_ub, 1)
KERNSCOPE_C_LOOPS(asc_set_gm2ub, true)
KERNSCOPE_C_LOOPS(asc_set_ub2gm, false)
