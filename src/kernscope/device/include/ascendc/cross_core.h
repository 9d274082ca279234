// Flags and barriers between cores.
#pragma once

#include "abi/workspaces.h"
#include "ascendc/system.h"

namespace kernscope {

inline bool on_vector_core() { return identity().kind == CoreKind::Vector; }
inline uint32_t cores_of_this_kind() { return identity().groups * identity().sub_blocks; }

// One step of an API that polls flags in GM. It drains the core, as those APIs do.
inline void begin_soft_sync(const char* api, const Place& gm, uint64_t gm_bytes, const Place& ub, uint64_t ub_bytes,
                            bool zeroed) {
  drain_pipes();
  workspaces::use_sync_workspace(api, gm, gm_bytes, zeroed);
  workspaces::clobber_scratch(api, ub, ub_bytes);
  drain_pipes();
}

inline Signal begin_flag_step(const char* api, const Place& gm, const Place& ub, bool vector_cores_only, int32_t block,
                              int32_t event) {
  const int64_t slot = int64_t{identity().groups} * (vector_cores_only ? 1 : 2) * event + block;
  const Place flag = gm + slot * kBlockBytes;
  begin_soft_sync(api, flag, kBlockBytes, ub, kBlockBytes, true);
  return {flag.address, 0};
}

inline void begin_turn_step(const char* api, const Place& gm, const Place& ub) {
  const uint64_t bytes = identity().groups * kBlockBytes;
  begin_soft_sync(api, gm, bytes, ub, bytes + kBlockBytes, false);
}

}  // namespace kernscope

namespace AscendC {

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId) {
  if (pipe == PIPE_ALL) return kernscope::bad_argument("CrossCoreSetFlag", "it cannot be set on `PIPE_ALL`");
  kernscope::cross_core_set("CrossCoreSetFlag", modeId, kernscope::pipe_of(pipe), flagId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId) {
  kernscope::cross_core_wait("CrossCoreWaitFlag", flagId);
}

template <pipe_t pipe>
void NotifyEvent(uint16_t flagId) {
  kernscope::cross_core_set("NotifyEvent", 2, kernscope::pipe_of(pipe), flagId);
}

template <pipe_t pipe = PIPE_S>
void WaitEvent(uint16_t flagId) {
  kernscope::cross_core_wait("WaitEvent", flagId);
}

template <bool isAIVOnly = true>
void SyncAll() {
  kernscope::sync_all(isAIVOnly);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t usedCores = 0) {
  if (!kernscope::on_vector_core()) return;
  const uint32_t cores = usedCores ? usedCores : kernscope::cores_of_this_kind();
  const uint64_t bytes = uint64_t{cores} * ONE_BLK_SIZE;
  kernscope::begin_soft_sync("SyncAll", gmWorkspace.place, bytes, ubWorkspace.place, bytes, true);
  if (GetBlockIdx() < cores) kernscope::meet("SyncAll", {gmWorkspace.place.address, 0}, cores);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
           int32_t eventID) {
  if (!kernscope::on_vector_core()) return;
  const auto flag =
      kernscope::begin_flag_step("IBSet", gmWorkspace.place, ubWorkspace.place, isAIVOnly, blockIdx, eventID);
  kernscope::await_signal_taken("IBSet", flag);
  kernscope::post_signal("IBSet", flag, kernscope::Pipe::S);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
            int32_t eventID) {
  if (!kernscope::on_vector_core()) return;
  const auto flag =
      kernscope::begin_flag_step("IBWait", gmWorkspace.place, ubWorkspace.place, isAIVOnly, blockIdx, eventID);
  kernscope::await_signal("IBWait", flag);
}

// The blocks pass one turn round, and block 0 starts with it.
inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  const char* api = "InitDetermineComputeWorkspace";
  if (!kernscope::on_vector_core()) return;
  kernscope::begin_turn_step(api, gmWorkspace.place, ubWorkspace.place);
  if (GetBlockIdx() == 0) kernscope::post_signal(api, {gmWorkspace.place.address, 0}, kernscope::Pipe::S);
}

inline void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  if (!kernscope::on_vector_core()) return;
  kernscope::begin_turn_step("WaitPreBlock", gmWorkspace.place, ubWorkspace.place);
  kernscope::await_signal("WaitPreBlock", {gmWorkspace.place.address, kernscope::identity().block});
}

inline void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace) {
  if (!kernscope::on_vector_core()) return;
  kernscope::begin_turn_step("NotifyNextBlock", gmWorkspace.place, ubWorkspace.place);
  const uint32_t next = (kernscope::identity().block + 1) % kernscope::cores_of_this_kind();
  kernscope::post_signal("NotifyNextBlock", {gmWorkspace.place.address, next}, kernscope::Pipe::S);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
  static_assert(pipeMode == PipeMode::MTE3_MODE, "a GroupBarrier takes MTE3_MODE alone");

 public:
  GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
      : workspace_(reinterpret_cast<uint64_t>(groupWorkspace)), arriving_(arriveSizeIn), waiting_(waitSizeIn) {}

  void Arrive(uint32_t arriveIndex) {
    if (!takes_part("Arrive", arriveIndex, arriving_)) return;
    for (uint32_t waiter = 0; waiter < waiting_; ++waiter) {
      kernscope::post_signal("Arrive", {workspace_, arriveIndex * waiting_ + waiter}, kernscope::Pipe::MTE3);
    }
  }

  void Wait(uint32_t waitIndex) {
    if (!takes_part("Wait", waitIndex, waiting_)) return;
    for (uint32_t arriver = 0; arriver < arriving_; ++arriver) {
      kernscope::await_signal("Wait", {workspace_, arriver * waiting_ + waitIndex});
    }
  }

  uint64_t GetWorkspaceLen() const { return std::max(arriving_, waiting_) * kBytesPerCore; }

 private:
  static constexpr uint64_t kBytesPerCore = 512;

  static bool takes_part(const char* api, uint32_t index, uint32_t size) {
    if (index >= size) kernscope::bad_argument(api, "index %u is outside the group of %u cores", index, size);
    return index < size && kernscope::on_vector_core();
  }

  uint64_t workspace_;
  uint32_t arriving_;
  uint32_t waiting_;
};

}  // namespace AscendC
