// Single elements, as the scalar unit reads and writes them.
#pragma once

#include "abi/core.h"

namespace kernscope {

template <class T>
KERNSCOPE_FAST constexpr int64_t bytes_of(int64_t elements) {
  return elements * bits_of<T> / 8;
}

template <class T>
KERNSCOPE_FAST T get_element(const char* api, const Place& place, int64_t index, Cache cache = Cache::Through) {
  if constexpr (dtype_of<T> == DType::I4) {
    return static_cast<int>(load_scalar(api, place, index / 2, 1, cache) >> index % 2 * 4);
  } else if constexpr (dtype_of<T> == DType::Opaque) {
    return *static_cast<T*>(scalar_reference(api, place, index * sizeof(T), sizeof(T)));
  } else {
    const uint64_t bits = load_scalar(api, place, index * sizeof(T), sizeof(T), cache);
    std::remove_cv_t<T> value;
    __builtin_memcpy(&value, &bits, sizeof(T));
    return value;
  }
}

template <class T>
KERNSCOPE_FAST void set_element(const char* api, const Place& place, int64_t index, T value,
                                Cache cache = Cache::Through) {
  if constexpr (dtype_of<T> == DType::I4) {
    const int shift = index % 2 * 4;
    const uint8_t other = *reinterpret_cast<uint8_t*>(pointer_to(place + index / 2)) & 0xf0 >> shift;
    store_scalar(api, place, index / 2, 1, cache, other | value.storage << shift);
  } else if constexpr (dtype_of<T> == DType::Opaque) {
    *static_cast<T*>(scalar_reference(api, place, index * sizeof(T), sizeof(T))) = value;
  } else {
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    store_scalar(api, place, index * sizeof(T), sizeof(T), cache, bits);
  }
}

}  // namespace kernscope
