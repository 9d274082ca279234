// Device memory with its shadow state: a GM allocation, or one on-chip memory of one core.
#pragma once

#include <functional>
#include <map>

#include "kernscope/hardware.h"
#include "machine/paged.h"

namespace kernscope {

// Why a byte is undefined; see checks/definedness.h.
using Origin = uint16_t;
inline constexpr Origin kDefined = 0;
inline constexpr Origin kUnwritten = 1;

// The accesses to a 32-byte cell that a later one may race with; see checks/history.h.
using HistoryId = uint32_t;

// Addresses as the device sees them.
struct Range {
  uint64_t begin;
  uint64_t end;

  uint64_t bytes() const { return end - begin; }
  bool overlaps(Range other) const { return begin < other.end && other.begin < end; }
  auto operator<=>(const Range&) const = default;
};

// Hears of the bytes that a kernel touches in one GM allocation. A read may be given as its whole extent.
struct MemoryListener {
  virtual void touched(Site site, DType viewed_as, bool writes, uint64_t begin, uint64_t end) = 0;

 protected:
  ~MemoryListener() = default;
};

struct Memory {
  Space space = Space::None;
  std::byte* data = nullptr;
  uint64_t size = 0;    // what was asked for
  uint64_t padded = 0;  // what the device's allocator would give
  Site allocated = 0;
  Site freed = 0;
  bool used = false;          // by a kernel
  bool polled = false;        // a core has gone round and round reading it
  bool host_visible = false;  // the host may read and write it directly
  MemoryListener* listener = nullptr;
  Paged<Origin, 4096> origins;
  Paged<HistoryId, 128> histories;

  // The device's own address for an offset into this memory.
  int64_t address_of(int64_t offset) const {
    return space == Space::GM ? reinterpret_cast<int64_t>(data) + offset : offset;
  }
  Range range(uint64_t begin, uint64_t end) const {
    const uint64_t base = address_of(0);
    return {base + begin, base + end};
  }
};

// Device memory is mapped at fixed addresses that no host allocator uses, so one comparison finds a device pointer.
inline constexpr uint64_t kGlobalBase = 0x1240'0000'0000;
inline constexpr uint64_t kOnChipBase = 0x2000'0000'0000;
inline constexpr uint64_t kDeviceEnd = 0x5000'0000'0000;
constexpr bool is_device(uint64_t pointer) { return pointer - kGlobalBase < kDeviceEnd - kGlobalBase; }
// A pointer a little before the first on-chip window is still an on-chip pointer.
constexpr bool is_global(uint64_t pointer) { return pointer - kGlobalBase < kOnChipBase - kGlobalBase - (1ul << 32); }

// Null when the host has no room. The bytes start undefined.
Memory* allocate_global(uint64_t bytes, bool padded, Site site);
void free_global(Memory& memory, Site site);
// The allocation, live or freed, that `address` is in or nearest to; null if it is no GM address.
Memory* global_near(uint64_t address);
// By address, with the latest freed ones.
const std::map<uint64_t, Memory>& all_allocations();
void for_each_live_global(const std::function<void(Memory&)>& visit);
// Maps scratch pages under a stray raw access, which cannot be called off.
void absorb_stray_access(uint64_t address, uint64_t bytes);

}  // namespace kernscope
