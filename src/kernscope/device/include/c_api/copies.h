// The C API's plain copies. `size` is in bytes.
#pragma once

#include "c_api/system.h"

#define KERNSCOPE_C_COPY(name, From, To)                                                               \
  inline void name(void* dst, const void* src, uint32_t size) {                                        \
    using namespace kernscope::vector;                                                                 \
    copy_elements(#name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), size, 8);   \
  }                                                                                                    \
  inline void name(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, \
                   uint16_t dst_gap) {                                                                 \
    using namespace kernscope::vector;                                                                 \
    copy_blocks(#name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), 1,            \
                {n_burst, len_burst, src_gap, dst_gap});                                               \
  }                                                                                                    \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_COPY(asc_copy_gm2ub, GM, UB)
KERNSCOPE_C_COPY(asc_copy_ub2gm, UB, GM)
KERNSCOPE_C_COPY(asc_copy_ub2ub, UB, UB)
KERNSCOPE_C_COPY(asc_copy_gm2l1, GM, L1)
KERNSCOPE_C_COPY(asc_copy_l12gm, L1, GM)
KERNSCOPE_C_COPY(asc_copy_l12fb, L1, FB)

#define KERNSCOPE_C_PADDED_COPY(name, From, To)                                                                        \
  template <class T>                                                                                                   \
  void name(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, uint8_t left, uint8_t right, uint32_t src_gap, \
            uint32_t dst_gap) {                                                                                        \
    using namespace kernscope::vector;                                                                                 \
    copy_padded(#name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), sizeof(T),                    \
                {n_burst, len_burst, src_gap, dst_gap}, {false, left, right});                                         \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  void name(T* dst, const T* src, uint32_t size) {                                                                     \
    name(dst, src, 1, size, 0, 0, 0, 0);                                                                               \
  }                                                                                                                    \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_PADDED_COPY(asc_copy_gm2ub_align, GM, UB)
KERNSCOPE_C_PADDED_COPY(asc_copy_ub2gm_align, UB, GM)

template <class T>
void asc_set_copy_pad_val(T pad_value) {
  AscendC::SetPadValue(pad_value);
}

inline void asc_copy_l12bt(uint64_t dst, const void* src, uint16_t conv_control, uint16_t n_burst, uint16_t len_burst,
                           uint16_t source_gap, uint16_t dst_gap) {
  using namespace kernscope::vector;
  const kernscope::Place to = kernscope::place_of(dst, kernscope::Space::BT), from = raw(src, kernscope::Space::L1);
  const Bursts bursts{n_burst, len_burst, source_gap, dst_gap};
  conv_control ? copy_halves_to_floats("asc_copy_l12bt", to, from, bursts)
               : copy_blocks("asc_copy_l12bt", to, from, 1, bursts);
}
inline void asc_copy_l12bt(uint64_t dst, const void* src, uint32_t size) {
  using namespace kernscope::vector;
  copy_elements("asc_copy_l12bt", kernscope::place_of(dst, kernscope::Space::BT), raw(src, kernscope::Space::L1), size,
                8);
}
KERNSCOPE_SYNC_FORM(asc_copy_l12bt)

template <class T>
void asc_copy_gm2l1_nd2nz(T* dst, const T* src, uint16_t nd_num, uint16_t n_value, uint16_t d_value,
                          uint16_t src_matrix_stride, uint16_t src_d_value, uint16_t dst_c0_stride,
                          uint16_t dst_n_stride, uint16_t dst_matrix_stride) {
  using namespace kernscope::vector;
  copy_to_strips(
      "asc_copy_gm2l1_nd2nz", raw(dst, kernscope::Space::L1), raw(src, kernscope::Space::GM), 8 * sizeof(T),
      {nd_num, n_value, d_value, src_matrix_stride, src_d_value, dst_c0_stride, dst_n_stride, dst_matrix_stride});
}
KERNSCOPE_SYNC_FORM(asc_copy_gm2l1_nd2nz)
