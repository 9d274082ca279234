#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <map>

#include "machine/memory.h"
#include "machine/settings.h"

namespace kernscope {
namespace {

// Allocations lie far apart and addresses are not soon reused, so an overrun or a stale pointer hits no neighbour.
constexpr uint64_t kGap = 64ul << 20;
constexpr uint64_t kHugePage = 2ul << 20;
constexpr uint64_t kLargest = 64ul << 30;
constexpr size_t kFreedRemembered = 4096;

std::map<uint64_t, Memory>& allocations = *new std::map<uint64_t, Memory>;
std::deque<uint64_t>& freed = *new std::deque<uint64_t>;
uint64_t next_address = kGlobalBase + kGap;
Memory* recent[16];

uint64_t mapped_bytes(const Memory& memory) { return round_up(memory.padded, getpagesize()); }

bool map_at(uint64_t address, uint64_t bytes, int placement) {
  void* wanted = reinterpret_cast<void*>(address);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement;
  return mmap(wanted, bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == wanted;
}

uint64_t take_addresses(uint64_t bytes) {
  for (;;) {
    if (!is_global(next_address + bytes + kGap)) next_address = kGlobalBase + kGap;
    const uint64_t address = next_address;
    next_address = round_up(address + bytes + kGap, kGap);
    const auto after = allocations.lower_bound(next_address);
    if (after == allocations.begin()) return address;
    const auto& [start, before] = *std::prev(after);
    if (start + before.padded + kGap <= address) return address;
  }
}

}  // namespace

Memory* allocate_global(uint64_t bytes, bool padded, Site site) {
  if (bytes > kLargest) return nullptr;
  const uint64_t given = round_up(bytes, kBlockBytes) + (padded ? kBlockBytes : 0);
  const uint64_t address = take_addresses(given);
  if (!map_at(address, given, MAP_FIXED)) return nullptr;
  Memory& memory = allocations[address];
  memory.space = Space::GM;
  memory.data = reinterpret_cast<std::byte*>(address);
  memory.size = bytes;
  memory.padded = given;
  memory.allocated = site;
  memory.origins.reset(given, kUnwritten);
  if (given >= kHugePage) madvise(memory.data, given, MADV_HUGEPAGE);
  if (settings().fill) memset(memory.data, settings().fill, given);
  return &memory;
}

void free_global(Memory& memory, Site site) {
  munmap(memory.data, mapped_bytes(memory));
  memory.freed = site;
  memory.listener = nullptr;
  memory.origins.reset(0, kDefined);
  freed.push_back(memory.address_of(0));
  if (freed.size() > kFreedRemembered) {
    allocations.erase(freed.front());
    freed.pop_front();
    std::fill(std::begin(recent), std::end(recent), nullptr);
  }
}

Memory* global_near(uint64_t address) {
  Memory*& cached = recent[address / kGap / 2 % std::size(recent)];
  if (cached && address - cached->address_of(0) < cached->padded) return cached;
  if (!is_global(address) || allocations.empty()) return nullptr;
  const auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return cached = &after->second;
  auto& [start, before] = *std::prev(after);
  const uint64_t past = address - std::min(address, start + before.padded);
  return cached = after != allocations.end() && after->first - address < past ? &after->second : &before;
}

const std::map<uint64_t, Memory>& all_allocations() { return allocations; }

void for_each_live_global(const std::function<void(Memory&)>& visit) {
  for (auto& [address, memory] : allocations) {
    if (!memory.freed) visit(memory);
  }
}

void absorb_stray_access(uint64_t address, uint64_t bytes) {
  const uint64_t page = getpagesize();
  for (uint64_t start = address / page * page; start < address + bytes; start += page) {
    unsigned char resident;
    const bool mapped = mincore(reinterpret_cast<void*>(start), page, &resident) == 0;
    if (!mapped) map_at(start, page, MAP_FIXED);
  }
}

}  // namespace kernscope
