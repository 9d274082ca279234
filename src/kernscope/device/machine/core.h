// One physical core: a thread, its pipes and memories, and the state of the block that it is running.
#pragma once

#include <pthread.h>
#include <semaphore.h>

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "checks/races.h"
#include "kernscope/core.h"
#include "machine/on_chip.h"
#include "machine/pipes.h"
#include "machine/polling.h"
#include "machine/queues.h"
#include "machine/timeline.h"

namespace kernscope {

inline constexpr size_t kCoreStackBytes = 16 << 20;

struct Core {
  enum class State : uint8_t { Ready, Blocked, Finished };

  Core(uint32_t id, std::string name) : id(id), name(std::move(name)), on_chip(id) {}

  bool has(Space space) const {
    return space <= Space::GM || (space == Space::UB) == is_vector() || (space == Space::L1 && borrows_l1);
  }
  bool has(Pipe pipe) const {
    return pipe == Pipe::S || pipe == Pipe::MTE2 || pipe == Pipe::MTE3 || (pipe == Pipe::V) == is_vector();
  }
  bool is_vector() const { return identity.kind == CoreKind::Vector; }

  // State that one family of operations keeps for the block, such as its special registers. Made on first use.
  template <class T>
  T& local() {
    static const char key = 0;
    std::shared_ptr<void>& held = locals[&key];
    if (!held) held = std::make_shared<T>();
    return *static_cast<T*>(held.get());
  }

  const uint32_t id;       // vector cores first, then cube cores
  const std::string name;  // "aiv3"
  Identity identity;
  bool borrows_l1 = false;         // a vector core whose Matmul objects the cube core serves can keep tensors there
  bool has_its_arguments = false;  // from then on it has no business in the host's memory
  Registers registers;
  OnChipMemories on_chip;
  Pipes pipes;
  QueueSlots slots;
  Polling polling;
  Timeline timeline;
  RaceState races;
  std::map<const void*, std::shared_ptr<void>> locals;
  uint64_t steps = 0;
  uint64_t next_checkpoint = 0;  // when `steps` gets here, the scheduler looks in
  Site replaying = 0;            // where the held-back instruction that is now running was issued

  State state = State::Finished;
  std::function<bool()> released;  // while blocked
  Site paused_at = 0;              // where it last gave up the baton; 0 if it has not
  Site blocked_at = 0;
  std::string waits_for;

  pthread_t thread{};
  sem_t baton{};
  uintptr_t stack_top = 0;
};

// The core whose thread this is; null on the host.
extern constinit thread_local Core* running __attribute__((tls_model("initial-exec")));

[[noreturn]] void called_on_host();

inline Core& this_core() {
  if (!running) called_on_host();
  return *running;
}

}  // namespace kernscope
