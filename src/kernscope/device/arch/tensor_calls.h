// How an architecture carries out the tensor calls, and the types of those that are no arithmetic.
#pragma once

#include "arch/chip.h"

namespace kernscope {

struct TensorCalls {
  // They are loops over registers, and not instructions. These need no scratch area and mostly leave the mask alone.
  bool on_registers;
  TypeSet moved;
  TypeSet compared;
  TypeSet selected;
  TypeSet compressed;
  TypeSet reduced;  // over whole repeats
  TypeSet counted;
};

extern const TensorCalls kTensorCallsOf2201;
extern const TensorCalls kTensorCallsOf3510;

inline const TensorCalls& tensor_calls() {
  return &architecture() == &kDav3510 ? kTensorCallsOf3510 : kTensorCallsOf2201;
}
inline bool calls_use_registers() { return tensor_calls().on_registers; }

}  // namespace kernscope
