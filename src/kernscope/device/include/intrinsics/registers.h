// Intrinsics: the special registers.
#pragma once

#include "abi/control.h"
#include "abi/cube.h"
#include "kernscope/builtins.h"
#include "kernscope/raw.h"

inline int64_t get_ctrl() { return kernscope::control::read(); }
inline void set_ctrl(uint64_t word) { kernscope::control::write("set_ctrl", word); }

inline void set_mask_count() { kernscope::set_counter_mode("set_mask_count", true); }
inline void set_mask_norm() { kernscope::set_counter_mode("set_mask_norm", false); }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  const uint64_t words[] = {low, high};
  kernscope::vector::set_mask(words);
}

inline void set_atomic_none() { kernscope::set_atomic_mode("set_atomic_none", kernscope::Atomic::None); }
inline void set_atomic_add() { kernscope::set_atomic_mode("set_atomic_add", kernscope::Atomic::Add); }
inline void set_atomic_max() { kernscope::set_atomic_mode("set_atomic_max", kernscope::Atomic::Max); }
inline void set_atomic_min() { kernscope::set_atomic_mode("set_atomic_min", kernscope::Atomic::Min); }

#define KERNSCOPE_SETTER(name, field, value) \
  inline void name() { kernscope::registers().field = kernscope::value; }
KERNSCOPE_SETTER(set_atomic_s8, atomic_type, DType::I8)
KERNSCOPE_SETTER(set_atomic_s16, atomic_type, DType::I16)
KERNSCOPE_SETTER(set_atomic_s32, atomic_type, DType::I32)
KERNSCOPE_SETTER(set_atomic_f16, atomic_type, DType::F16)
KERNSCOPE_SETTER(set_atomic_bf16, atomic_type, DType::BF16)
KERNSCOPE_SETTER(set_atomic_f32, atomic_type, DType::F32)

inline void set_mov_pad_val(uint64_t bits) {
  kernscope::registers().pad_value = {bits};
  kernscope::registers().pad_value_set = true;
}

// A half, a packed scale and offset, or the address of a table of those in blocks.
inline void set_deqscale(half scale) { kernscope::vector::set_deq_scale(scale.bits); }
template <std::integral Word>
void set_deqscale(Word word) {
  constexpr uint64_t kOffsetBits = UINT32_MAX / kernscope::kBlockBytes;
  kernscope::vector::set_deq_scale(word);
  kernscope::vector::set_deq_table(
      kernscope::place_of((word & kOffsetBits) * kernscope::kBlockBytes, kernscope::Space::UB));
}

inline void set_cmpmask(const void* src) {
  kernscope::vector::load_compare_register("set_cmpmask", kernscope::vector::raw(src));
}
inline void get_cmpmask(void* dst) {
  kernscope::vector::store_compare_register("get_cmpmask", kernscope::vector::raw(dst));
}
inline int64_t get_rsvd_cnt() { return kernscope::vector::compressed_count("get_rsvd_cnt"); }
inline int64_t get_vms4_sr() { return kernscope::vector::merged_counts("get_vms4_sr"); }
inline int64_t get_acc_val() { return kernscope::vector::reduced_sum("get_acc_val").bits; }
// The value is in the low word, and its index in the high one.
inline int64_t get_max_min_cnt() {
  using namespace kernscope::vector;
  return reduced_extreme("get_max_min_cnt").bits | reduced_index("get_max_min_cnt").bits << 32;
}

namespace kernscope::cube {

inline FeatureMap feature_map_in(uint64_t word) {
  const auto byte = [word](int at) { return static_cast<uint8_t>(word >> 8 * at); };
  return {.height = static_cast<uint16_t>(word >> 16),
          .width = static_cast<uint16_t>(word),
          .left = byte(4),
          .right = byte(5),
          .top = byte(6),
          .bottom = byte(7)};
}

}  // namespace kernscope::cube

inline void set_fmatrix(uint64_t word) {
  kernscope::cube::cube_registers().maps[0] = kernscope::cube::feature_map_in(word);
}
inline void set_fmatrix_b(uint64_t word) {
  kernscope::cube::cube_registers().maps[1] = kernscope::cube::feature_map_in(word);
}
inline void set_padding(uint64_t bits) { kernscope::cube::cube_registers().padding = {bits}; }
inline void set_l1_3d_size(uint64_t boundary) { kernscope::cube::cube_registers().boundary = boundary; }
inline void set_l3d_rpt(uint64_t word) {
  using kernscope::field;
  kernscope::cube::cube_registers().repeat = {
      .stride = field(word, 0, 16), .count = field(word, 16, 8), .along_columns = field(word, 24, 1) != 0};
}

inline void set_quant_pre(uint64_t word) { kernscope::cube::cube_registers().scale = word; }
inline void set_nd_para(uint64_t word) {
  using kernscope::field;
  kernscope::cube::CubeRegisters& set = kernscope::cube::cube_registers();
  set.matrices = field(word, 0, 16);
  set.source_matrix_stride = field(word, 16, 16);
  set.target_matrix_stride = field(word, 32, 16);
  set.matrices_set = true;
}
// Bits 8 to 15 place the scales in the Fixpipe buffer, in units of 128 bytes. Bit 63 clears the unit flags.
inline void set_fpc(uint64_t word) {
  kernscope::cube::CubeRegisters& set = kernscope::cube::cube_registers();
  set.fixpipe_word = word & 0x8000'0000'0000'ffff;
  set.scales = kernscope::place_of(kernscope::field(word, 8, 8) * 128, kernscope::Space::FB);
  if (word >> 63) kernscope::cube::clear_unit_flags("set_fpc");
}
inline int64_t get_fpc() { return kernscope::cube::cube_registers().fixpipe_word; }
