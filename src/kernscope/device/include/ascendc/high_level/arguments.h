// Turns the tensors of a high-level call into plain arguments.
#pragma once

#include "abi/high_level/composite.h"
#include "ascendc/pipe.h"
#include "ascendc/tensors.h"

namespace kernscope {

using Temporary = AscendC::LocalTensor<uint8_t>;

template <class T>
Tensor plain(const AscendC::LocalTensor<T>& tensor) {
  return {tensor.place, dtype_of<T>, tensor.GetSize()};
}

inline Scratch scratch_in(const Temporary& buffer) {
  return {Scratch::Source::Argument, buffer.place, buffer.GetLength()};
}

// A template only so that it is compiled where it is used.
template <class Buffer = Temporary>
Scratch stack_scratch() {
  if (!GetTPipePtr()) return {Scratch::Source::NoPipe, {}, 0};
  Buffer rest;
  AscendC::PopStackBuffer<uint8_t, AscendC::TPosition::LCM>(rest);
  return {Scratch::Source::Stack, rest.place, rest.GetLength()};
}

}  // namespace kernscope

// Most functions come in two forms: with a `sharedTmpBuffer`, and taking their temporary space from the TPipe.
// `DEFINE(TMP, scratch)` defines one, with `TMP()` where that parameter would stand.
#define KERNSCOPE_TMP_PARAMETER() const kernscope::Temporary &sharedTmpBuffer,
#define KERNSCOPE_NO_PARAMETER()
#define KERNSCOPE_BOTH_FORMS(DEFINE)                                      \
  DEFINE(KERNSCOPE_TMP_PARAMETER, kernscope::scratch_in(sharedTmpBuffer)) \
  DEFINE(KERNSCOPE_NO_PARAMETER, kernscope::stack_scratch())
