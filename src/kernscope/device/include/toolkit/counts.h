// Counts that a toolkit's library cuts short in silence, so that its instructions show nothing wrong. Where the user
// passes one, our own call runs in its place: it reports the count, and does what was meant. Each gives true if so.
#pragma once

#include "abi/copy.h"
#include "abi/rearrange.h"
#include "abi/selection.h"
#include "toolkit/hooks.h"

namespace kernscope::toolkit {

template <class Tensor>
concept Plain = WholeElement<typename Tensor::PrimType>;

// The library knows what it drops.
KERNSCOPE_THIN inline bool called_by_user() { return !in_tensor_call(); }

template <Plain Tensor>
KERNSCOPE_THIN vector::Strided packed(const Tensor& tensor) {
  return {place_in(tensor), dtype_of<typename Tensor::PrimType>};
}

template <class Target, class Source, class Count>
KERNSCOPE_THIN bool copied_with_tail(const Target& dst, const Source& src, const Count& count) {
  if constexpr (Plain<Source> && std::is_integral_v<Count>) {
    using T = typename Source::PrimType;
    if (count * sizeof(T) % kBlockBytes == 0 || !called_by_user()) return false;
    vector::copy_elements("DataCopy", place_in(dst), place_in(src), count, bits_of<T>);
    return true;
  }
  return false;
}

template <class Target, class Source, class Other, class Mode, class Count>
KERNSCOPE_THIN bool compared_with_tail(const char* api, const Target& dst, const Source& src0, const Other& src1,
                                       const Mode& mode, const Count& count) {
  if constexpr (Plain<Source> && std::is_integral_v<Count>) {
    using T = typename Source::PrimType;
    if (count * sizeof(T) % kRepeatBytes == 0 || !called_by_user()) return false;
    const vector::Lanes lanes = vector::whole_repeats(api, count, dtype_of<T>);
    if constexpr (Plain<Other>) {
      vector::compare(api, Comparison(mode), lanes, place_in(dst), packed(src0), packed(src1));
    } else {
      vector::compare(api, Comparison(mode), lanes, place_in(dst), packed(src0), nullptr, Scalar::of(T(src1)));
    }
    return true;
  }
  return false;
}

template <class Target, class Source, class Offsets, class Base, class Count>
KERNSCOPE_THIN bool gathered_too_many(const Target& dst, const Source& src, const Offsets& offsets, const Base& base,
                                      const Count& count) {
  if constexpr (Plain<Target> && std::is_integral_v<Count>) {
    if (count * sizeof(typename Target::PrimType) / kRepeatBytes <= UINT8_MAX || !called_by_user()) return false;
    vector::gather_first("Gather", count, packed(dst), place_in(src), place_in(offsets), base);
    return true;
  }
  return false;
}

}  // namespace kernscope::toolkit
