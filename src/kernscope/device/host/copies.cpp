#include "host/copies.h"

#include "checks/allocations.h"
#include "checks/bounds.h"
#include "checks/definedness.h"
#include "checks/wording.h"
#include "machine/findings.h"
#include "machine/host_lock.h"

namespace kernscope {
namespace {

Access access_to(const char* role, Mode mode, const void* pointer, uint64_t bytes) {
  return {role, mode, {.address = reinterpret_cast<uint64_t>(pointer), .space = Space::GM}, span(bytes), 1};
}

bool sound(Site site, Access& access) { return !is_device(access.place.address) || check_bounds(site, access); }

}  // namespace

void excuse_host_write(void* to, uint64_t bytes) {
  Access target = access_to("", Mode::Write, to, bytes);
  if (!locate(target) || target.memory->freed) return;
  const auto inside = [&](int64_t offset) { return std::clamp<int64_t>(offset, 0, target.memory->padded); };
  target.memory->origins.fill(inside(target.low), inside(target.high), kDefined);
}

bool host_copy(Site site, void* to, const void* from, uint64_t bytes) {
  if (bytes == 0) return true;
  Access source = access_to("src", Mode::Read, from, bytes);
  Access target = access_to("dst", Mode::Write, to, bytes);
  const bool made = sound(site, source) & sound(site, target);
  if (made) memmove(to, from, bytes);
  excuse_host_write(to, bytes);
  if (!made || !source.memory) return made;
  if (!target.memory) {
    check_read_back(site, *source.memory, source.low, source.high);
    return true;
  }
  for_each_undefined(*source.memory, source.low, source.high, [&](uint64_t begin, uint64_t end, Origin origin) {
    const int64_t shift = target.low - source.low;
    target.memory->origins.fill(begin + shift, end + shift, traced(origin, site, source));
  });
  return true;
}

bool host_fill(Site site, void* to, int value, uint64_t bytes) {
  Access target = access_to("devPtr", Mode::Write, to, bytes);
  if (!sound(site, target)) return false;
  memset(to, value, bytes);
  if (target.memory) target.memory->origins.fill(target.low, target.high, kDefined);
  return true;
}

void host_access(uint64_t pointer, uint64_t bytes, Mode mode) {
  Memory* memory = global_near(pointer);
  const bool visible = memory && memory->host_visible;
  const uint64_t offset = visible ? pointer - memory->address_of(0) : 0;
  if (visible && !memory->freed && offset < memory->size && bytes <= memory->size - offset) {
    if (mode != Mode::Read) memory->origins.fill(offset, offset + bytes, kDefined);
    const auto spoiled = [&](uint64_t begin, uint64_t end, Origin origin) {
      if (origin != kUnwritten) check_read_back(here("host code"), *memory, begin, end);
    };
    return for_each_undefined(*memory, offset, offset + bytes, spoiled);
  }
  const HostLock lock;
  const Site site = here("host code");
  Access access = access_to("", mode, reinterpret_cast<void*>(pointer), bytes);
  if (visible) {
    check_bounds(site, access);
    return absorb_stray_access(pointer, bytes);
  }
  stop_run(report({"out-of-bounds", Severity::Error, site}, [&](Finding& finding) {
    finding.message = text("host code %s device memory directly, which crashes on a real machine", verb(mode));
    finding.spots = {{site, ""}};
    if (memory) finding.spots.push_back({memory->allocated, "allocated on the device here"});
    finding.help = "move the data with `aclrtMemcpy`";
  }));
}

bool host_free(Site site, void* pointer) {
  Memory* memory = global_near(reinterpret_cast<uint64_t>(pointer));
  const bool at_start = memory && memory->data == pointer;
  if (at_start && !memory->freed) {
    check_used(*memory);
    free_global(*memory, site);
    return true;
  }
  report({"bad-free", Severity::Error, site}, [&](Finding& finding) {
    finding.message = actor(site) + (at_start ? " frees memory that is already free"
                                     : memory ? " is given a pointer that is not the start of its allocation"
                                              : " is given a pointer that is not device memory");
    finding.spots = {{site, ""}};
    if (at_start) finding.spots.push_back({memory->freed, "first freed here"});
    if (memory) finding.spots.push_back({memory->allocated, "allocated here"});
    finding.help = "free each pointer that `aclrtMalloc` returned, once; host memory goes to `aclrtFreeHost`";
  });
  return false;
}

}  // namespace kernscope
