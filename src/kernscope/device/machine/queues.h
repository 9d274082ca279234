// The state of every queue buffer of a block; abi/buffers.h has the calls.
#pragma once

#include <vector>

#include "isa/place.h"
#include "machine/mutexes.h"

namespace kernscope {

struct QueueSlot {
  enum class State : uint8_t { Free, Allocated, Queued, Dequeued, Retired };

  Place buffer;  // with the current lease
  const void* owner;
  State state = State::Free;
  Site taken_at = 0;
  Site freed_at = 0;
  Event event{};  // the flag that was set for this buffer and not yet waited for
  int event_id = -1;
  std::shared_ptr<Release> release = {};  // in the flag's place, where each buffer has a mutex

  bool held() const { return state != State::Free && state != State::Retired; }
};

class QueueSlots {
 public:
  QueueSlot& operator[](uint16_t slot) { return slots_[slot - 1]; }
  bool contains(uint16_t slot) const { return slot != 0 && slot <= slots_.size(); }
  bool was_freed(const Place& tensor) const {
    return contains(tensor.slot) && slots_[tensor.slot - 1].buffer.lease != tensor.lease;
  }
  // For a tensor that was freed: nobody has had its buffer since.
  bool lies_idle(const Place& tensor) const {
    const QueueSlot& slot = slots_[tensor.slot - 1];
    return slot.state == QueueSlot::State::Free && slot.buffer.lease == tensor.lease + 1;
  }
  uint32_t in_use() const {
    return std::ranges::count_if(slots_, [](const QueueSlot& slot) { return slot.state != QueueSlot::State::Retired; });
  }
  std::vector<QueueSlot>& all() { return slots_; }

 private:
  std::vector<QueueSlot> slots_;
};

}  // namespace kernscope
