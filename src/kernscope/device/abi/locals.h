// What toolchain/rewrite/unset_locals.py puts around the declaration of a local that is given no value.
#pragma once

#include <cstdint>
#include <type_traits>

#include "support/attributes.h"

namespace kernscope {

void begin_declaration();
// With `untouched`, nothing has written to it. Otherwise its constructor may have set any part.
void note_local(const volatile void* address, uint64_t bytes, bool untouched);
void end_declaration();

#ifdef KERNSCOPE_FOOTPRINT  // a local whose address is taken has no value range
inline constexpr bool kWatchesLocals = false;
#else
inline constexpr bool kWatchesLocals = true;
#endif

KERNSCOPE_FAST constexpr void declaring() {
  if (kWatchesLocals && !__builtin_is_constant_evaluated()) begin_declaration();
}
KERNSCOPE_FAST constexpr void declared() {
  if (kWatchesLocals && !__builtin_is_constant_evaluated()) end_declaration();
}

template <class T>
KERNSCOPE_FAST constexpr void left_unset(T* first, uint64_t bytes) {
  if (kWatchesLocals && !__builtin_is_constant_evaluated())
    note_local(first, bytes, std::is_trivially_default_constructible_v<T>);
}

// For `T name(arguments);`, which may also declare a function.
template <class T>
KERNSCOPE_FAST constexpr void constructed(T& object) {
  if constexpr (kWatchesLocals && std::is_class_v<T>) {
    if (!__builtin_is_constant_evaluated()) note_local(__builtin_addressof(object), sizeof(T), false);
  }
}

}  // namespace kernscope
