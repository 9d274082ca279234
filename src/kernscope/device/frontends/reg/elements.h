// The elements of an operand side by side, whether they lie in one register or are split over two.
#pragma once

#include "abi/reg/arithmetic.h"
#include "frontends/reg/call.h"

namespace kernscope::reg {

// How far apart the lanes lie in each register, and so in a mask.
constexpr uint32_t step_of(Shape shape) { return size_of(shape.type) >> (shape.registers - 1); }
constexpr uint32_t lanes_of(Shape shape) { return kRegisterBytes >> std::countr_zero(step_of(shape)); }

// Zeroed and defined, with no allocation.
class Elements : public Values {
 public:
  Elements(uint32_t count, uint32_t element) : Values(storage_, count, element) { memset(storage_, 0, bytes()); }
  explicit Elements(Shape shape) : Elements(lanes_of(shape), size_of(shape.type)) {}
  // For a result that is about to be computed whole.
  struct Unfilled {};
  Elements(uint32_t count, uint32_t element, Unfilled) : Values(storage_, count, element) {}
  Elements(const Elements&) = delete;

 private:
  alignas(32) std::byte storage_[2 * kRegisterBytes];
};

// Calls `body.template operator()<Word>()` with the unsigned type of that size.
template <class Body>
void with_word(uint32_t bytes, Body&& body) {
  if (bytes == 1) return body.template operator()<uint8_t>();
  if (bytes == 2) return body.template operator()<uint16_t>();
  if (bytes == 4) return body.template operator()<uint32_t>();
  body.template operator()<uint64_t>();
}

// For `rearrange`: the element stays as it is.
inline constexpr uint32_t kStays = UINT32_MAX;

// Gives each element of `result` the one of `source` at the index `choose(its own index)`.
template <class Choose>
void rearrange(Values& result, const Values& source, Choose choose) {
  const uint32_t count = result.count();
  if (!source.all_defined()) result.origins.resize(result.bytes());
  with_word(result.element(), [&]<class Word>() {
    Word* const to = result.data<Word>();
    const Word* const from = source.data<Word>();
    for (uint32_t index = 0; index < count; ++index) {
      if (const uint32_t chosen = choose(index); chosen != kStays) to[index] = from[chosen];
    }
    for (uint32_t index = 0; !result.all_defined() && index < count; ++index) {
      const uint32_t chosen = choose(index);
      for (uint32_t byte = 0; chosen != kStays && byte < sizeof(Word); ++byte)
        result.origins[index * sizeof(Word) + byte] = source.byte_origin(chosen * sizeof(Word) + byte);
    }
  });
}

// A view of the same bytes as elements of another size.
Values viewed_as(const Values& values, uint32_t element);

// Forgets what is undefined if all of that lies past the last enabled lane, as it does at the end of each ragged row.
// That saves following it.
void forget_spare_lanes(Values& values, const Predicate& lanes);

Values read_pair(Call& call, Shape shape, const Register* source);
inline Values read(Call& call, Shape shape, const Register* source) {
  return shape.registers == 1 ? call.read(*source, size_of(shape.type)) : read_pair(call, shape, source);
}
// For a call that uses only the lanes that are enabled.
inline Values read(Call& call, Shape shape, const Register* source, const Predicate& lanes) {
  Values values = read(call, shape, source);
  if (!values.all_defined()) forget_spare_lanes(values, lanes);
  return values;
}
void write(Call& call, Shape shape, Register* target, const Values& result);
void write(Call& call, Shape shape, Register* target, const Values& result, const Predicate& lanes, Merge merge);

// Reports a type that is not among `types`, or that cannot be split over two registers.
bool takes(const Call& call, TypeSet types, Shape shape);

inline constexpr TypeSet kAnyType = ~type_set(DType::Opaque, DType::F64);
inline constexpr TypeSet kFloats = type_set(DType::F16, DType::F32);
inline constexpr TypeSet kBrainFloat = type_set(DType::BF16);
inline constexpr TypeSet kComplex = type_set(DType::C32, DType::C64);
inline constexpr TypeSet kIntegers8 = type_set(DType::I8, DType::U8);
inline constexpr TypeSet kIntegers16 = type_set(DType::I16, DType::U16);
inline constexpr TypeSet kIntegers32 = type_set(DType::I32, DType::U32);
inline constexpr TypeSet kIntegers64 = type_set(DType::I64, DType::U64);
inline constexpr TypeSet kIntegers = kIntegers8 | kIntegers16 | kIntegers32 | kIntegers64;
inline constexpr TypeSet kSigned = type_set(DType::I8, DType::I16, DType::I32, DType::I64);
inline constexpr TypeSet kOrdered = kIntegers | kFloats | kBrainFloat;

}  // namespace kernscope::reg
