// What a cube core keeps besides its memories.
#pragma once

#include "kernscope/cube.h"
#include "machine/operation.h"
#include "machine/settings.h"

namespace kernscope::cube {

inline constexpr uint32_t kSumBytes = 4;
inline constexpr uint32_t kSumRowBytes = kFractalRows * kSumBytes;
inline constexpr uint32_t kSumFractalBytes = kFractalRows * kSumRowBytes;

// Two bits for each byte of L0B.
struct SparseIndices {
  static constexpr uint32_t kPerByte = 4;

  Values bits{capacity_of(Space::L0B) / kPerByte, 1};
};

// The unit flags hand L0C between pipes M and FIX fractal by fractal, in place of events. Mmad waits for a clear flag
// and Fixpipe for a set one; with `unitFlag` 3 each then flips it.
class UnitFlags {
 public:
  // The instruction on `pipe` that is issued next covers these sums.
  UnitFlags(const char* api, Pipe pipe, uint8_t unit_flag, const Place& place, const Region& region);

  // From that instruction's body, before its operands are admitted. False if `unitFlag` is invalid.
  bool pass(Operation& op) const;

 private:
  Pipe pipe_;
  uint8_t unit_flag_;
  std::vector<uint32_t> fractals_;
};

}  // namespace kernscope::cube
