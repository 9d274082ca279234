// The compiler's intrinsics that kernels call directly.
#pragma once

#include "kernscope/builtins.h"
#include "kernscope/raw.h"

inline void pipe_barrier(pipe_t pipe) { kernscope::barrier("pipe_barrier", pipe); }
inline void set_flag(pipe_t source, pipe_t target, int id) {
  kernscope::set_flag("set_flag", {kernscope::pipe_of(source), kernscope::pipe_of(target)}, id);
}
inline void wait_flag(pipe_t source, pipe_t target, int id) {
  kernscope::wait_flag("wait_flag", {kernscope::pipe_of(source), kernscope::pipe_of(target)}, id);
}

// `config` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config) {
  kernscope::cross_core_set("ffts_cross_core_sync", config >> 4 & 3, kernscope::pipe_of(pipe), config >> 8 & 0xf);
}
inline void wait_flag_dev(int64_t id) { kernscope::cross_core_wait("wait_flag_dev", id); }
// The cross-core flags here need no memory of their own.
inline int64_t clz(uint64_t value) { return std::countl_zero(value); }
inline void set_ffts_base_addr(uint64_t) {}

inline int64_t get_block_idx() { return kernscope::identity().group; }
inline int64_t get_block_num() { return kernscope::identity().groups; }
inline int64_t get_subblockid() { return kernscope::identity().sub_block; }
inline int64_t get_subblockdim() { return kernscope::identity().sub_blocks; }
inline int64_t get_coreid() { return kernscope::identity().physical; }
inline int64_t get_sys_cnt() { return kernscope::cycle(); }
inline uint64_t get_imm(uint64_t value) { return value; }

enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void dcci(const volatile void* address, uint64_t lines, uint64_t memory = CACHELINE_ALL) {
  if (memory != CACHELINE_UB) kernscope::flush_cache(lines == SINGLE_CACHE_LINE ? const_cast<void*>(address) : nullptr);
}
inline void dsb(mem_dsb_t) { kernscope::drain_stores(); }

inline void set_mask_count() { kernscope::registers().counter_mask = true; }
inline void set_mask_norm() { kernscope::registers().counter_mask = false; }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  const uint64_t words[] = {low, high};
  kernscope::vector::set_mask(words);
}

#define KERNSCOPE_SETTER(name, field, value) \
  inline void name() { kernscope::registers().field = kernscope::value; }
KERNSCOPE_SETTER(set_atomic_none, atomic, Atomic::None)
KERNSCOPE_SETTER(set_atomic_add, atomic, Atomic::Add)
KERNSCOPE_SETTER(set_atomic_max, atomic, Atomic::Max)
KERNSCOPE_SETTER(set_atomic_min, atomic, Atomic::Min)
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

#define KERNSCOPE_RAW_COPY(name, From, To)                                                                           \
  inline void name(void* dst, const void* src, uint8_t /* sid */, uint16_t bursts, uint16_t length, uint16_t srcGap, \
                   uint16_t dstGap) {                                                                                \
    using namespace kernscope::vector;                                                                               \
    copy_blocks(#name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), 1,                          \
                {bursts, length, srcGap, dstGap});                                                                   \
  }
KERNSCOPE_RAW_COPY(copy_gm_to_ubuf, GM, UB)
KERNSCOPE_RAW_COPY(copy_ubuf_to_gm, UB, GM)
KERNSCOPE_RAW_COPY(copy_ubuf_to_ubuf, UB, UB)
KERNSCOPE_RAW_COPY(copy_cbuf_to_gm, L1, GM)

#define KERNSCOPE_RAW_PADDED_COPY(name, From, To, element)                                                        \
  inline void name(void* dst, const void* src, uint8_t /* sid */, uint16_t bursts, uint32_t length, uint8_t left, \
                   uint8_t right, uint32_t srcGap, uint32_t dstGap) {                                             \
    using namespace kernscope::vector;                                                                            \
    copy_padded(#name, raw(dst, kernscope::Space::To), raw(src, kernscope::Space::From), element,                 \
                {bursts, length, srcGap, dstGap}, {false, left, right});                                          \
  }
KERNSCOPE_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b8, GM, UB, 1)
KERNSCOPE_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b16, GM, UB, 2)
KERNSCOPE_RAW_PADDED_COPY(copy_gm_to_ubuf_align_b32, GM, UB, 4)
KERNSCOPE_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b8, UB, GM, 1)
KERNSCOPE_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b16, UB, GM, 2)
KERNSCOPE_RAW_PADDED_COPY(copy_ubuf_to_gm_align_b32, UB, GM, 4)

KERNSCOPE_RAW_UNARY(vabs, Abs)
KERNSCOPE_RAW_UNARY(vexp, Exp)
KERNSCOPE_RAW_UNARY(vln, Ln)
KERNSCOPE_RAW_UNARY(vsqrt, Sqrt)
KERNSCOPE_RAW_UNARY(vrsqrt, Rsqrt)
KERNSCOPE_RAW_UNARY(vrec, Reciprocal)
KERNSCOPE_RAW_UNARY(vrelu, Relu)
KERNSCOPE_RAW_UNARY(vnot, Not)
KERNSCOPE_RAW_BINARY(vadd, Add)
KERNSCOPE_RAW_BINARY(vsub, Sub)
KERNSCOPE_RAW_BINARY(vmul, Mul)
KERNSCOPE_RAW_BINARY(vdiv, Div)
KERNSCOPE_RAW_BINARY(vmax, Max)
KERNSCOPE_RAW_BINARY(vmin, Min)
KERNSCOPE_RAW_BINARY(vand, And)
KERNSCOPE_RAW_BINARY(vor, Or)
KERNSCOPE_RAW_BINARY(vaddrelu, AddRelu)
KERNSCOPE_RAW_BINARY(vsubrelu, SubRelu)
KERNSCOPE_RAW_BINARY(vmla, MulAddDst)
KERNSCOPE_RAW_BINARY(vmadd, FusedMulAdd)
KERNSCOPE_RAW_BINARY(vmaddrelu, MulAddRelu)
KERNSCOPE_RAW_WITH_SCALAR(vadds, Add)
KERNSCOPE_RAW_WITH_SCALAR(vmuls, Mul)
KERNSCOPE_RAW_WITH_SCALAR(vmaxs, Max)
KERNSCOPE_RAW_WITH_SCALAR(vmins, Min)
KERNSCOPE_RAW_WITH_SCALAR(vaxpy, MulAddDst)
KERNSCOPE_RAW_WITH_SCALAR(vlrelu, LeakyRelu)
KERNSCOPE_RAW_WITH_SCALAR(vshl, ShiftLeft)
KERNSCOPE_RAW_WITH_SCALAR(vshr, ShiftRight)
KERNSCOPE_RAW_REDUCE(vcgadd, Sum, Block, Value)
KERNSCOPE_RAW_REDUCE(vcgmax, Max, Block, Value)
KERNSCOPE_RAW_REDUCE(vcgmin, Min, Block, Value)
KERNSCOPE_RAW_REDUCE(vcpadd, Sum, Pair, Value)
KERNSCOPE_RAW_COMPARE(vcmpv_lt, vcmp_lt, vcmpvs_lt, Less)
KERNSCOPE_RAW_COMPARE(vcmpv_gt, vcmp_gt, vcmpvs_gt, Greater)
KERNSCOPE_RAW_COMPARE(vcmpv_eq, vcmp_eq, vcmpvs_eq, Equal)
KERNSCOPE_RAW_COMPARE(vcmpv_le, vcmp_le, vcmpvs_le, LessEqual)
KERNSCOPE_RAW_COMPARE(vcmpv_ge, vcmp_ge, vcmpvs_ge, GreaterEqual)
KERNSCOPE_RAW_COMPARE(vcmpv_ne, vcmp_ne, vcmpvs_ne, NotEqual)
KERNSCOPE_RAW_BROADCAST(vbrcb)
KERNSCOPE_RAW_SORT(vbitsort)
KERNSCOPE_RAW_COMPRESS(vreducev2)

#define KERNSCOPE_VCONV(name, From, To)        \
  KERNSCOPE_RAW_CAST(name##r, From, To, Even)  \
  KERNSCOPE_RAW_CAST(name##a, From, To, Away)  \
  KERNSCOPE_RAW_CAST(name##f, From, To, Floor) \
  KERNSCOPE_RAW_CAST(name##c, From, To, Ceil)  \
  KERNSCOPE_RAW_CAST(name##z, From, To, Trunc)
KERNSCOPE_VCONV(vconv_f322f16, F32, F16)
KERNSCOPE_VCONV(vconv_f322bf16, F32, BF16)
KERNSCOPE_VCONV(vconv_f322f32, F32, F32)
KERNSCOPE_VCONV(vconv_f322s16, F32, I16)
KERNSCOPE_VCONV(vconv_f322s32, F32, I32)
KERNSCOPE_VCONV(vconv_f322s64, F32, I64)
KERNSCOPE_VCONV(vconv_f162s4, F16, I4)
KERNSCOPE_VCONV(vconv_f162s8, F16, I8)
KERNSCOPE_VCONV(vconv_f162u8, F16, U8)
KERNSCOPE_VCONV(vconv_f162s16, F16, I16)
KERNSCOPE_VCONV(vconv_f162s32, F16, I32)
KERNSCOPE_VCONV(vconv_bf162s32, BF16, I32)
KERNSCOPE_VCONV(vconv_s162f16, I16, F16)
KERNSCOPE_VCONV(vconv_s322f32, I32, F32)
KERNSCOPE_VCONV(vconv_s642f32, I64, F32)
KERNSCOPE_RAW_CAST(vconv_f322f16, F32, F16, None)
KERNSCOPE_RAW_CAST(vconv_f162s4, F16, I4, None)
KERNSCOPE_RAW_CAST(vconv_f162s8, F16, I8, None)
KERNSCOPE_RAW_CAST(vconv_f162u8, F16, U8, None)
KERNSCOPE_RAW_CAST(vconv_s162f16, I16, F16, None)
KERNSCOPE_RAW_CAST(vconv_s322f32, I32, F32, None)
KERNSCOPE_RAW_CAST(vconv_f322f16o, F32, F16, Odd)
KERNSCOPE_RAW_CAST(vconv_f162f32, F16, F32, None)
KERNSCOPE_RAW_CAST(vconv_bf162f32, BF16, F32, None)
KERNSCOPE_RAW_CAST(vconv_s42f16, I4, F16, None)
KERNSCOPE_RAW_CAST(vconv_s82f16, I8, F16, None)
KERNSCOPE_RAW_CAST(vconv_u82f16, U8, F16, None)
KERNSCOPE_RAW_CAST(vconv_s162f32, I16, F32, None)
KERNSCOPE_RAW_CAST(vconv_s322s16, I32, I16, None)
KERNSCOPE_RAW_CAST(vconv_s322s64, I32, I64, None)
KERNSCOPE_RAW_CAST(vconv_s642s32, I64, I32, None)
KERNSCOPE_RAW_CAST(vconv_deq, I32, F16, None)

inline void set_deqscale(half scale) { kernscope::vector::set_deq_scale(scale.bits); }

template <class T>
void vector_dup(T* dst, std::type_identity_t<T> value, uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock,
                uint16_t dstRepeat, uint16_t srcRepeat) {
  using namespace kernscope::vector;
  fill("vector_dup", repeated(repeat), at(dst, dstBlock, dstRepeat), as_element<T>(value));
}

template <class T>
void vcopy(T* dst, T* src, uint8_t repeat, uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat,
           uint16_t srcRepeat) {
  using namespace kernscope::vector;
  copy_lanes("vcopy", repeated(repeat), at(dst, dstBlock, dstRepeat), at(src, srcBlock, srcRepeat));
}

template <class T>
void vcadd(T* dst, T* src, uint8_t repeat, uint16_t dstRepeat, uint16_t srcBlock, uint16_t srcRepeat,
           bool toRegister = false) {
  using namespace kernscope::vector;
  if (toRegister) kernscope::unsupported("`vcadd` into the accumulator alone");
  reduce_groups("vcadd", Reduction::Sum, Group::Repeat, repeated(repeat), raw(dst), dstRepeat,
                at(src, srcBlock, srcRepeat));
}

enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define KERNSCOPE_RAW_EXTREME(name, Rule)                                                              \
  template <class T>                                                                                   \
  void name(T* dst, T* src, uint8_t repeat, uint16_t dstRepeat, uint16_t srcBlock, uint16_t srcRepeat, \
            Order_t order) {                                                                           \
    using namespace kernscope::vector;                                                                 \
    reduce_groups(#name, Reduction::Rule, Group::Repeat, repeated(repeat), raw(dst), dstRepeat,        \
                  at(src, srcBlock, srcRepeat), Yield(order));                                         \
  }
KERNSCOPE_RAW_EXTREME(vcmax, Max)
KERNSCOPE_RAW_EXTREME(vcmin, Min)

inline void set_cmpmask(const void* src) {
  kernscope::vector::load_compare_register("set_cmpmask", kernscope::vector::raw(src));
}
inline void get_cmpmask(void* dst) {
  kernscope::vector::store_compare_register("get_cmpmask", kernscope::vector::raw(dst));
}
inline int64_t get_rsvd_cnt() { return kernscope::vector::compressed_count("get_rsvd_cnt"); }

template <class T, class U>
void vsel(T* dst, T* src0, U* src1, uint8_t repeat, uint8_t dstBlock, uint8_t src0Block, uint8_t src1Block,
          uint8_t dstRepeat, uint8_t src0Repeat, uint8_t src1Repeat, uint8_t mode = 0) {
  using namespace kernscope::vector;
  select_by_register("vsel", Selection(mode), repeated(repeat), at(dst, dstBlock, dstRepeat),
                     at(src0, src0Block, src0Repeat), at(src1, src1Block, src1Repeat, kernscope::dtype_of<T>));
}

template <class T>
void vgather(T* dst, uint32_t* offsets, uint32_t base, uint16_t dstRepeat, uint8_t repeat) {
  using namespace kernscope::vector;
  gather_elements("vgather", repeated(repeat), at(dst, 1, dstRepeat), raw(nullptr), raw(offsets), base);
}

template <class T>
void vtranspose(T* dst, T* src) {
  using namespace kernscope::vector;
  transpose_square("vtranspose", kernscope::dtype_of<T>, raw(dst), raw(src));
}
