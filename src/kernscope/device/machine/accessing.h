// The one path of every access: it is located, admitted by the gate, ordered against the past, and observed.
#pragma once

#include "abi/core.h"
#include "machine/observer.h"

namespace kernscope {

// Finds the access's memory and extent. False if it has no memory.
bool locate(Access& access);
// Locates it, and asks the observers. False if it must not be made.
bool admit(Site site, Access& access);

inline Touch touch_of(Site site, const Access& access, Core* core) {
  const auto low = static_cast<uint64_t>(access.low);
  const auto high = static_cast<uint64_t>(access.high);
  return {site, access.mode, *access.memory, low, high, access.place, core, nullptr, &access};
}

// Called just before a core touches the bytes.
inline void announce(const Touch& touch) {
  for (Observer* observer : observers().of_accesses) observer->on_access(touch);
}

// Counts the part of a located access that lies in its memory as written.
void excuse_write(Site site, const Access& access);
// An undefined byte's origin, once `site` has read it through `access`.
Origin origin_when_read(Site site, Origin origin, const Access& access);
// For bytes that steer the kernel. `use` reads "as a scalar".
void require_defined(Site site, const Access& access, const char* use);

}  // namespace kernscope
