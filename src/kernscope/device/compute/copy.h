// Moving elements. Each takes its definedness along.
#pragma once

#include "compute/values.h"

namespace kernscope {

void copy_bytes(Values& to, uint64_t at, const Values& from, uint64_t first, uint64_t bytes);

inline Values copy_of(const Values& values) {
  Values copy(values.count(), values.element());
  copy_bytes(copy, 0, values, 0, values.bytes());
  return copy;
}

// Element `index` of `to` becomes element `pick(index)` of `from`, which is other memory.
template <class Pick>
void gather(Values& to, const Values& from, Pick pick) {
  const auto move_words = [&]<class Word>(Word*) {
    for (uint64_t index = 0; index < to.count(); ++index) to.data<Word>()[index] = from.data<Word>()[pick(index)];
  };
  const bool plain = from.all_defined() && to.all_defined();
  if (plain && from.element() == sizeof(uint16_t)) return move_words(to.data<uint16_t>());
  if (plain && from.element() == sizeof(uint32_t)) return move_words(to.data<uint32_t>());
  for (uint64_t index = 0; index < to.count(); ++index) to.assign(index, from, pick(index));
}

template <class Pick>
Values gathered(const Values& from, uint64_t count, Pick pick) {
  Values to(count, from.element());
  gather(to, from, pick);
  return to;
}

}  // namespace kernscope
