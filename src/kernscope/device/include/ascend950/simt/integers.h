// The threads' intrinsics on integers.
#pragma once

#include <bit>

#include "abi/thread_maths.h"
#include "support/attributes.h"

KERNSCOPE_THIN inline int __mulhi(int x, int y) { return static_cast<int>(int64_t{x} * y >> 32); }
KERNSCOPE_THIN inline unsigned __umulhi(unsigned x, unsigned y) { return static_cast<unsigned>(uint64_t{x} * y >> 32); }
KERNSCOPE_THIN inline long long __mul64hi(long long x, long long y) {
  return static_cast<long long>(static_cast<__int128>(x) * y >> 64);
}
KERNSCOPE_THIN inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return static_cast<unsigned long long>(static_cast<unsigned __int128>(x) * y >> 64);
}
KERNSCOPE_THIN inline long long __mul_i32toi64(int x, int y) { return int64_t{x} * y; }
KERNSCOPE_THIN inline unsigned long long __mul_i32toi64(unsigned x, unsigned y) { return uint64_t{x} * y; }
KERNSCOPE_THIN inline int __mul24(int x, int y) { return static_cast<int>(int64_t{x << 8 >> 8} * (y << 8 >> 8)); }
KERNSCOPE_THIN inline unsigned __umul24(unsigned x, unsigned y) {
  return static_cast<unsigned>(uint64_t{x & 0xffffff} * (y & 0xffffff));
}

KERNSCOPE_THIN inline int __hadd(int x, int y) { return static_cast<int>((int64_t{x} + y) >> 1); }
KERNSCOPE_THIN inline int __rhadd(int x, int y) { return static_cast<int>((int64_t{x} + y + 1) >> 1); }
KERNSCOPE_THIN inline unsigned __uhadd(unsigned x, unsigned y) { return static_cast<unsigned>((uint64_t{x} + y) >> 1); }
KERNSCOPE_THIN inline unsigned __urhadd(unsigned x, unsigned y) {
  return static_cast<unsigned>((uint64_t{x} + y + 1) >> 1);
}
KERNSCOPE_THIN inline unsigned __sad(int x, int y, unsigned z) {
  return static_cast<unsigned>(__builtin_llabs(int64_t{x} - y) + z);
}
KERNSCOPE_THIN inline unsigned __usad(unsigned x, unsigned y, unsigned z) {
  return static_cast<unsigned>(__builtin_llabs(int64_t{x} - y) + z);
}

KERNSCOPE_THIN inline unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  return kernscope::thread_maths::permuted_bytes(x, y, s);
}

// These count in 32 or 64 bits, as their argument has after promotion.
template <class T, class Word = std::make_unsigned_t<decltype(+T())>>
KERNSCOPE_THIN Word __brev(T x) {
  return static_cast<Word>(kernscope::thread_maths::reversed_bits(static_cast<Word>(x), 8 * sizeof(Word)));
}
template <class T, class Word = std::make_unsigned_t<decltype(+T())>>
KERNSCOPE_THIN int __clz(T x) {
  return std::countl_zero(static_cast<Word>(x));
}
template <class T, class Word = std::make_unsigned_t<decltype(+T())>>
KERNSCOPE_THIN int __popc(T x) {
  return __builtin_popcountll(static_cast<Word>(x));
}
KERNSCOPE_THIN inline int __ffs(long long x) { return __builtin_ffsll(x); }

namespace AscendC {

template <class T>
void GetUintDivMagicAndShift(T& magic, T& shift, T divisor) {
  static_assert(std::is_unsigned_v<T> && sizeof(T) >= 4, "GetUintDivMagicAndShift takes uint32_t or uint64_t");
  const kernscope::thread_maths::Reciprocal reciprocal = kernscope::thread_maths::reciprocal_of(divisor, 8 * sizeof(T));
  magic = static_cast<T>(reciprocal.magic);
  shift = static_cast<T>(reciprocal.shift);
}

}  // namespace AscendC
