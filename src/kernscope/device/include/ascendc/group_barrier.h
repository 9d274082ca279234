// GroupBarrier, for both libraries.
#pragma once

#include "kernscope/soft_sync.h"

namespace AscendC {

#ifndef KERNSCOPE_TOOLKIT
enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };
#endif

template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "a GroupBarrier takes MTE3_MODE alone");

 public:
  GroupBarrier(uint8_t* groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : groups_{reinterpret_cast<uint64_t>(groupWorkspace), arriveSizeIn, waitSizeIn} {}

  void Arrive(uint32_t arriveIndex) { groups_.arrive(arriveIndex); }
  void Wait(uint32_t waitIndex) { groups_.wait(waitIndex); }
  uint64_t GetWorkspaceLen() const { return groups_.workspace_bytes(); }

 private:
  kernscope::CoreGroups groups_;
};

}  // namespace AscendC
