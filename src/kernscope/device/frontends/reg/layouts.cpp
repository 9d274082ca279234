// Between the order of bytes in memory and their order in registers. Origins move just as the bytes do, and for them
// too a zero is the right filling.
#include "frontends/reg/transfer.h"

namespace kernscope::reg {
namespace {

// Copies `count` elements, which lie `to_step` and `from_step` elements apart.
template <class T>
void copy_elements(T* to, uint32_t to_step, const T* from, uint32_t from_step, uint32_t count, uint32_t element) {
  const auto copy = [&]<class Word>(Word) {
    for (uint32_t index = 0; index < count; ++index)
      reinterpret_cast<Word*>(to)[index * to_step] = reinterpret_cast<const Word*>(from)[index * from_step];
  };
  switch (element * sizeof(T)) {
    case 1: return copy(uint8_t{});
    case 2: return copy(uint16_t{});
    case 4: return copy(uint32_t{});
    case 8: return copy(uint64_t{});
    default:
      for (uint32_t index = 0; index < count; ++index)
        std::copy_n(from + index * from_step * element, element, to + index * to_step * element);
  }
}

uint32_t widening_of(Spread spread) { return spread == Spread::Double ? 2 : 4; }

// `part` is 1 for the second register.
template <class T>
void to_lanes(T* lanes, const T* memory, Layout layout, uint32_t part) {
  const uint32_t element = layout.element;
  const uint32_t count = kRegisterBytes / element;
  switch (layout.spread) {
    case Spread::Plain: memcpy(lanes, memory, kRegisterBytes * sizeof(T)); return;
    case Spread::Single: return copy_elements(lanes, 1, memory, 0, count, element);
    case Spread::Double:
    case Spread::Quadruple:
      std::fill_n(lanes, kRegisterBytes, 0);
      return copy_elements(lanes, widening_of(layout.spread), memory, 1, count / widening_of(layout.spread), element);
    case Spread::Twice:
      copy_elements(lanes, 2, memory, 1, count / 2, element);
      return copy_elements(lanes + element, 2, memory, 1, count / 2, element);
    case Spread::EveryOther:
    case Spread::Alternate:
    case Spread::Halves: return copy_elements(lanes, 1, memory + part * element, 2, count, element);
    case Spread::Block: return copy_elements(lanes, 1, memory, 0, kRegisterBytes / kBlockBytes, kBlockBytes);
    case Spread::PerBlock:
      for (uint32_t block = 0; block < kRegisterBytes / kBlockBytes; ++block)
        copy_elements(lanes + block * kBlockBytes, 1, memory + block * element, 0, kBlockBytes / element, element);
  }
}

template <class T>
void to_memory(T* memory, const T* lanes, Layout layout, uint32_t part) {
  const uint32_t element = layout.element;
  switch (layout.spread) {
    case Spread::Double:
    case Spread::Quadruple: {
      const uint32_t factor = widening_of(layout.spread);
      return copy_elements(memory, 1, lanes, factor, kRegisterBytes / element / factor, element);
    }
    case Spread::Alternate:
    case Spread::Halves: return copy_elements(memory + part * element, 2, lanes, 1, kRegisterBytes / element, element);
    default: memcpy(memory, lanes, kRegisterBytes * sizeof(T));
  }
}

}  // namespace

Staged::Staged(Call& call, const Register& first, const Register* second, Layout layout) {
  for (uint32_t part = 0; part < (second ? 2 : 1); ++part) {
    const Values values = call.read(part ? *second : first, 1);
    to_memory(data, values.data<uint8_t>(), layout, part);
    if (!values.all_defined()) to_memory(undefined(), values.origins.data(), layout, part);
  }
}

void Staged::spread(Register& first, Register* second, Layout layout, Lineage lineage) const {
  for (uint32_t part = 0; part < (second ? 2 : 1); ++part) {
    Register& target = part ? *second : first;
    to_lanes(target.bytes, data, layout, part);
    if (!all_defined) to_lanes(target.origins, origins, layout, part);
    target.content = all_defined ? Content::Defined : Content::PartlyDefined;
    target.lineage = lineage;
  }
}

}  // namespace kernscope::reg
