// What the rewriter turns on-chip pointer casts and objects into. On a device such a pointer is a bare offset.
#pragma once

#include <type_traits>

#include "abi/buffers.h"
#include "abi/core.h"

namespace kernscope {

template <Space kSpace>
struct OnChip {
  uint64_t address;

  template <class T>
  OnChip(const T& value) {
    uses_core_with<kSpace>();
    if constexpr (std::is_class_v<T> && !std::is_convertible_v<T, uint64_t>) {
      address = reinterpret_cast<uint64_t>(static_cast<const volatile void*>(value));
    } else {
      address = (uint64_t)value;
    }
    if (address <= UINT32_MAX && !std::is_null_pointer_v<T> && !on_host())
      address = pointer_to(place_of(address, kSpace));
  }

  template <class T>
  operator T*() const {
    return reinterpret_cast<T*>(address);
  }
};

template <Space kSpace, class Pointer>
Pointer on_chip_cast(OnChip<kSpace> value) {
  return reinterpret_cast<Pointer>(value.address);
}

// `Holder` is a struct of the object's own, whose only member it is.
template <Space kSpace, class Holder>
Holder& on_chip_object(Where where = {}) {
  static const char key = 0;
  uses_core_with<kSpace>();
  return *reinterpret_cast<Holder*>(pointer_to(static_buffer(kSpace, sizeof(Holder), alignof(Holder), &key, where)));
}

}  // namespace kernscope
