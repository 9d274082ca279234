// The C API's matrix loads, product and way out of L0C.
#pragma once

#include "c_api/system.h"

#define KERNSCOPE_C_LOAD(name, From, To)                                                                         \
  template <class T>                                                                                             \
  void name(T* dst, const T* src, uint16_t start_index, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap) { \
    using namespace kernscope;                                                                                   \
    cube::load_fractals(#name, vector::raw(dst, Space::To), vector::raw(src, Space::From), dtype_of<T>,          \
                        {start_index, repeat, src_stride, dst_gap});                                             \
  }                                                                                                              \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_LOAD(asc_copy_gm2l0a, GM, L0A)
KERNSCOPE_C_LOAD(asc_copy_gm2l0b, GM, L0B)
KERNSCOPE_C_LOAD(asc_copy_l12l0a, L1, L0A)
KERNSCOPE_C_LOAD(asc_copy_l12l0b, L1, L0B)

#define KERNSCOPE_C_TRANSPOSING_LOAD(name, To)                                                                  \
  template <class T>                                                                                            \
  void name(T* dst, const T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride, uint16_t dst_gap,     \
            bool decrement, uint16_t dst_frac_gap) {                                                            \
    using namespace kernscope;                                                                                  \
    cube::load_fractals(#name, vector::raw(dst, Space::To), vector::raw(src, Space::L1), dtype_of<T>,           \
                        {index_id, repeat, decrement ? -src_stride : src_stride, dst_gap, dst_frac_gap, true}); \
  }                                                                                                             \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_TRANSPOSING_LOAD(asc_copy_l12l0a_trans, L0A)
KERNSCOPE_C_TRANSPOSING_LOAD(asc_copy_l12l0b_trans, L0B)

template <class Sum, class Factor>
void asc_mmad(Sum* c, Factor* a, Factor* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
              bool k_direction_align, bool c_matrix_source, bool c_matrix_init_val) {
  using namespace kernscope;
  AscendC::MmadParams params(m, n, k, unit_flag, c_matrix_source, c_matrix_init_val);
  params.kDirectionAlign = k_direction_align;
  mmad<Sum, Factor, Factor>("asc_mmad", vector::raw(c, Space::L0C), vector::raw(a, Space::L0A),
                            vector::raw(b, Space::L0B), nullptr, params);
}
KERNSCOPE_SYNC_FORM(asc_mmad)

#define KERNSCOPE_C_UNLOAD(name, To)                                                                                 \
  template <class T, class Sum>                                                                                      \
  void name(T* dst, Sum* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride, uint16_t src_stride,            \
            uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, bool channel_split, bool nz2nd_en) {       \
    using namespace kernscope;                                                                                       \
    AscendC::DataCopyCO12DstParams params(n_size, m_size, dst_stride, src_stride, QuantMode_t(quant_pre), relu_pre,  \
                                          channel_split, nz2nd_en);                                                  \
    params.unitFlag = unit_flag_mode;                                                                                \
    copy_sums(vector::raw(dst, Space::To), dtype_of<T>, vector::raw(src, Space::L0C), dtype_of<Sum>, params, #name); \
  }                                                                                                                  \
  KERNSCOPE_SYNC_FORM(name)
KERNSCOPE_C_UNLOAD(asc_copy_l0c2gm, GM)
KERNSCOPE_C_UNLOAD(asc_copy_l0c2l1, L1)

inline void asc_set_l0c_copy_params(uint16_t nd_num, uint16_t src_nd_stride, uint16_t dst_nd_stride) {
  AscendC::SetFixpipeNz2ndFlag(nd_num, src_nd_stride, dst_nd_stride);
}
inline void asc_set_l0c_copy_prequant(uint64_t config) { AscendC::SetFixpipePreQuantFlag(config); }
inline void asc_enable_hf32() { AscendC::SetHF32Mode(true); }
inline void asc_set_fp32_mode() { AscendC::SetHF32Mode(false); }
inline void asc_enable_hf32_trans(uint32_t mode) { AscendC::SetHF32TransMode(mode != 0); }
inline void asc_set_mmad_direction_m() { AscendC::SetMMColumnMajor(); }
inline void asc_set_mmad_direction_n() { AscendC::SetMMRowMajor(); }
