// The host's buffers from `aclrtMallocHost`. Only a copy to or from these is really asynchronous.
#pragma once

#include <atomic>
#include <map>

#include "machine/memory.h"
#include "machine/streams.h"

namespace kernscope {

class PageLockedMemory {
 public:
  // Null when the host has no room.
  Memory* allocate(uint64_t bytes, Site site);
  // False if `pointer` is not the start of a live buffer.
  bool release(void* pointer, Site site);
  // The buffer that holds this byte, or null.
  Memory* find(const void* pointer);

  void used_by(const Task& copy);
  // Host code needs checking only while such a copy may be in flight.
  bool may_be_in_use() const { return may_be_in_use_.load(std::memory_order_relaxed); }
  void check_host_access(const void* pointer, uint64_t bytes, bool writes);

 private:
  std::map<const void*, Memory> buffers_;
  StreamClock copies_;
  std::atomic<bool> may_be_in_use_ = false;
};

// Never destroyed: the program may use it while it exits.
extern PageLockedMemory& page_locked;

}  // namespace kernscope
