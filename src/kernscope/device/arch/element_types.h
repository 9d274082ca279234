// What is known of each element type.
#pragma once

#include "support/basics.h"

namespace kernscope {

enum class DType : uint8_t {
  Opaque,  // a struct, or bytes whose type does not matter
#define KERNSCOPE_ELEMENT_TYPE(name, cpp, numpy, framework, bits, number_class) name,
#include "arch/element_types.def"
#undef KERNSCOPE_ELEMENT_TYPE
};

enum class NumberClass : uint8_t { Signed, Unsigned, Float, Complex };

struct ElementType {
  const char* cpp_name;
  const char* numpy_name;
  uint32_t bits;
  NumberClass number_class;
};

inline constexpr ElementType kElementTypes[] = {
    {"a struct", nullptr, 8, NumberClass::Unsigned},
#define KERNSCOPE_ELEMENT_TYPE(name, cpp, numpy, framework, bits, number_class) \
  {#cpp, #numpy, bits, NumberClass::number_class},
#include "arch/element_types.def"
#undef KERNSCOPE_ELEMENT_TYPE
};

constexpr const ElementType& about(DType type) { return kElementTypes[static_cast<int>(type)]; }
constexpr uint32_t bits_in(DType type) { return about(type).bits; }
// In bytes; 1 for the 4-bit types, of which a byte holds two.
constexpr uint32_t size_of(DType type) { return divide_up(bits_in(type), 8); }
constexpr bool is_float(DType type) { return about(type).number_class == NumberClass::Float; }

// For work that only moves or combines bits.
constexpr DType unsigned_of_size(uint32_t bytes) {
  if (bytes == 1) return DType::U8;
  if (bytes == 2) return DType::U16;
  return bytes == 4 ? DType::U32 : DType::U64;
}

// A set of element types, with a bit for each.
using TypeSet = uint32_t;

template <class... More>
constexpr TypeSet type_set(More... more) {
  return ((TypeSet{1} << static_cast<int>(more)) | ...);
}
constexpr bool contains(TypeSet set, DType type) { return set & type_set(type); }

}  // namespace kernscope
