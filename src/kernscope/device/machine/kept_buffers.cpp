#include "machine/kept_buffers.h"

#include <set>

#include "machine/core.h"
#include "support/findings.h"

namespace kernscope {
namespace {

struct LoneBuffers {
  std::set<uint16_t> slots;
};

}  // namespace

void note_queue_size(Core& core, uint16_t first_slot, int buffers) {
  std::set<uint16_t>& lone = core.local<LoneBuffers>().slots;
  for (int index = 0; index < buffers; ++index) lone.erase(first_slot + index);
  if (buffers == 1) lone.insert(first_slot);
}

void admit_kept_buffer(Core& core, Site site, const Access& read) {
  const Place& tensor = read.place;
  if (!core.slots.contains(tensor.slot) || core.slots.was_freed(tensor)) return;
  const QueueSlot& slot = core.slots[tensor.slot];
  if (slot.state != QueueSlot::State::Allocated || !slot.freed_at || read.low == read.high) return;
  if (!core.local<LoneBuffers>().slots.contains(tensor.slot)) return;
  const uint64_t begin = slot.buffer.begin;
  const uint64_t end = std::min<uint64_t>(slot.buffer.end, read.memory->size);
  if (!read.memory->origins.all_are(begin, end, kUnwritten)) return;

  read.memory->origins.fill(begin, end, kDefined);
  report({"uninitialized-read", Severity::Warning, site}, [&](Finding& finding) {
    finding.message = "a tensor is read straight after `AllocTensor`, for what its last holder left there";
    finding.spots = {{site, ""}, {slot.taken_at, "taken here"}, {slot.freed_at, "freed here"}};
    finding.notes = {"its contents are unspecified; they survive only because the queue has a single buffer"};
    finding.help = "keep the tensor until this use, or write it first";
  });
}

}  // namespace kernscope
