#include "abi/buffers.h"
#include "machine/core.h"
#include "machine/ub_layout.h"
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

bool has_dynamic_area(Space space) { return space == Space::UB && architecture().number == 3510; }

Place carve_from(const char* api, Arena& arena, Space space, uint64_t bytes, Range room) {
  const Place buffer = owned(here(api), space, arena.next, bytes);
  // Those after the first overflow only follow from it.
  notify(&Observer::on_buffer, buffer, Range{room.begin, arena.next <= room.end ? room.end : UINT64_MAX});
  arena.next = buffer.end;
  return buffer;
}

Place carve_dynamic(const char* api, Arena& arena, uint64_t bytes) {
  UbLayout& layout = this_core().local<UbLayout>();
  arena.next = std::max(arena.next, layout.dynamic_begin());
  const uint32_t taken = layout.late_objects + layout.late_margin;
  const Place buffer = carve_from(api, arena, Space::UB, bytes, {0, capacity_of(Space::UB) - taken});
  if (buffer.end > layout.highest.end) layout.highest = buffer;
  return buffer;
}

Place place_late_object(UbLayout& layout, uint64_t bytes, uint32_t alignment) {
  constexpr uint32_t kMargin = 512;  // whole registers are loaded from an array's last elements
  const uint64_t capacity = capacity_of(Space::UB);
  const uint64_t lowest = std::max(layout.dynamic_begin(), layout.highest.end);
  if (!layout.late_objects && lowest + bytes + kMargin + alignment <= capacity) layout.late_margin = kMargin;
  const uint64_t end = capacity - layout.late_margin - layout.late_objects;
  const bool fits = lowest + bytes <= end;
  Arena arena{.next = static_cast<uint32_t>(fits ? (end - bytes) / alignment * alignment : lowest)};
  if (fits) layout.late_objects += end - arena.next;
  return carve_from("an array", arena, Space::UB, bytes, {0, end});
}

}  // namespace

Place fixed_buffer(const char* api, Space space, uint64_t offset, uint64_t bytes, Where) {
  const Place buffer = owned(here(api), space, offset, bytes);
  notify(&Observer::on_buffer, buffer, Range{0, reservable_in(space)});
  return buffer;
}

Place carve(const char* api, Arena& arena, Space space, uint64_t bytes, Where) {
  if (!arena.end && has_dynamic_area(space)) return carve_dynamic(api, arena, bytes);
  return carve_from(api, arena, space, bytes, {arena.begin, arena.end ? arena.end : reservable_in(space)});
}

Place rest_of_memory(const char* api, Space space, uint64_t offset) {
  constexpr uint64_t kMessageBytes = 128;  // the end of UB is kept for a message to the cube core
  const uint64_t end = capacity_of(space) - (space == Space::UB ? kMessageBytes : 0);
  return owned(here(api), space, offset, end - std::min(offset, end));
}

void*& current_tpipe() { return this_core().local<Bookkeeping>().tpipe; }

int32_t& user_tag(const Place& tensor) { return this_core().local<Bookkeeping>().tags[{tensor.space, tensor.begin}]; }

Place static_buffer(Space space, uint64_t bytes, uint32_t alignment, const void* key, Where) {
  StaticBuffers& buffers = this_core().local<StaticBuffers>();
  const auto [entry, added] = buffers.placed.try_emplace(key);
  if (!added) return entry->second;
  alignment = std::max(alignment, alignment_of(space));
  UbLayout* layout = has_dynamic_area(space) ? &this_core().local<UbLayout>() : nullptr;
  if (layout && layout->dynamic) return entry->second = place_late_object(*layout, bytes, alignment);
  Arena& arena = buffers.arenas[static_cast<int>(space)];
  arena.next = round_up(arena.next, alignment);
  entry->second = carve_from("an array", arena, space, bytes, {0, reservable_in(space)});
  if (layout) layout->first_objects = arena.next;
  return entry->second;
}

}  // namespace kernscope
