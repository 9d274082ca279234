#include "abi/buffers.h"
#include "machine/core.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

struct StaticBuffers {
  Arena arenas[kSpaces];
  std::map<const void*, Place> placed;
};

struct Bookkeeping {
  void* tpipe = nullptr;
  std::map<std::pair<Space, uint32_t>, int32_t> tags;
};

Place owned(Site site, Space space, uint64_t offset, uint64_t bytes) {
  const auto clamped = [](uint64_t value) { return static_cast<uint32_t>(std::min<uint64_t>(value, INT32_MAX)); };
  const uint32_t end = clamped(offset + round_up(clamped(bytes), kBlockBytes));
  return {.address = offset, .begin = clamped(offset), .end = end, .owner = site, .space = space, .tensor = true};
}

}  // namespace

Place fixed_buffer(const char* api, Space space, uint64_t offset, uint64_t bytes, Where) {
  const Place buffer = owned(here(api), space, offset, bytes);
  notify(&Observer::on_buffer, buffer, Range{0, reservable_in(space)});
  return buffer;
}

Place carve(const char* api, Arena& arena, Space space, uint64_t bytes, Where) {
  const Place buffer = owned(here(api), space, arena.next, bytes);
  const uint32_t end = arena.end ? arena.end : reservable_in(space);
  // Those after the first overflow only follow from it.
  notify(&Observer::on_buffer, buffer, Range{arena.begin, arena.next <= end ? end : UINT64_MAX});
  arena.next = buffer.end;
  return buffer;
}

Place rest_of_memory(const char* api, Space space, uint64_t offset) {
  constexpr uint64_t kMessageBytes = 128;  // the end of UB is kept for a message to the cube core
  const uint64_t end = capacity_of(space) - (space == Space::UB ? kMessageBytes : 0);
  return owned(here(api), space, offset, end - std::min(offset, end));
}

void*& current_tpipe() { return this_core().local<Bookkeeping>().tpipe; }

int32_t& user_tag(const Place& tensor) { return this_core().local<Bookkeeping>().tags[{tensor.space, tensor.begin}]; }

Place static_buffer(Space space, uint64_t bytes, uint32_t alignment, const void* key, Where where) {
  StaticBuffers& buffers = this_core().local<StaticBuffers>();
  const auto [entry, added] = buffers.placed.try_emplace(key);
  if (added) {
    Arena& arena = buffers.arenas[static_cast<int>(space)];
    arena.next = round_up(arena.next, std::max(alignment, alignment_of(space)));
    entry->second = carve("an array", arena, space, bytes, where);
  }
  return entry->second;
}

}  // namespace kernscope
