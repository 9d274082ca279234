// The calls with which vector cores wait for each other through flags in GM. They race on those flags by design, so
// each is modelled by the order that it gives, with a toolkit's library too.
#pragma once

#include "abi/core.h"
#include "abi/sync.h"
#include "abi/workspaces.h"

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

inline void soft_barrier(const Place& gm, const Place& ub, int32_t used_cores) {
  if (!on_vector_core()) return;
  const uint32_t cores = used_cores ? used_cores : cores_of_this_kind();
  const uint64_t bytes = uint64_t{cores} * kBlockBytes;
  begin_soft_sync("SyncAll", gm, bytes, ub, bytes, true);
  if (identity().block < cores) meet("SyncAll", {gm.address, 0}, cores);
}

inline void set_block_flag(const Place& gm, const Place& ub, bool vector_cores_only, int32_t block, int32_t event) {
  if (!on_vector_core()) return;
  const Signal flag = begin_flag_step("IBSet", gm, ub, vector_cores_only, block, event);
  await_signal_taken("IBSet", flag);
  post_signal("IBSet", flag, Pipe::S);
}

inline void await_block_flag(const Place& gm, const Place& ub, bool vector_cores_only, int32_t block, int32_t event) {
  if (on_vector_core()) await_signal("IBWait", begin_flag_step("IBWait", gm, ub, vector_cores_only, block, event));
}

// The blocks pass one turn round, and block 0 starts with it.
inline void start_turns(const Place& gm, const Place& ub) {
  const char* api = "InitDetermineComputeWorkspace";
  if (!on_vector_core()) return;
  begin_turn_step(api, gm, ub);
  if (identity().block == 0) post_signal(api, {gm.address, 0}, Pipe::S);
}

inline void await_turn(const Place& gm, const Place& ub) {
  if (!on_vector_core()) return;
  begin_turn_step("WaitPreBlock", gm, ub);
  await_signal("WaitPreBlock", {gm.address, identity().block});
}

inline void pass_turn(const Place& gm, const Place& ub) {
  if (!on_vector_core()) return;
  begin_turn_step("NotifyNextBlock", gm, ub);
  post_signal("NotifyNextBlock", {gm.address, (identity().block + 1) % cores_of_this_kind()}, Pipe::S);
}

// Some cores arrive, and others wait for all of those.
struct CoreGroups {
  void arrive(uint32_t index) const {
    if (!takes_part("Arrive", index, arriving)) return;
    for (uint32_t waiter = 0; waiter < waiting; ++waiter)
      post_signal("Arrive", {workspace, index * waiting + waiter}, Pipe::MTE3);
  }
  void wait(uint32_t index) const {
    if (!takes_part("Wait", index, waiting)) return;
    for (uint32_t arriver = 0; arriver < arriving; ++arriver)
      await_signal("Wait", {workspace, arriver * waiting + index});
  }
  uint64_t workspace_bytes() const {
    constexpr uint64_t kBytesPerCore = 512;
    return std::max(arriving, waiting) * kBytesPerCore;
  }
  static bool takes_part(const char* api, uint32_t index, uint32_t size) {
    if (index >= size) bad_argument(api, "index %u is outside the group of %u cores", index, size);
    return index < size && on_vector_core();
  }

  uint64_t workspace;
  uint32_t arriving;
  uint32_t waiting;
};

}  // namespace kernscope
