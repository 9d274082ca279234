// The host's ways into device memory, checked like a kernel's.
#pragma once

#include "isa/access.h"
#include "machine/streams.h"

namespace kernscope {

// Either pointer may be on the host or on the device. False, after a finding, if the copy is not made.
bool host_copy(const Task& task, void* to, const void* from, uint64_t bytes);
struct PitchedRows {
  uint64_t to_pitch;
  uint64_t from_pitch;
  uint64_t width;
  uint64_t height;
};
bool host_copy_rows(const Task& task, void* to, const void* from, const PitchedRows& rows);
bool host_fill(const Task& task, void* to, int value, uint64_t bytes);
// For a refused copy: its target counts as written, so that one mistake gives one finding.
void excuse_host_write(Site site, void* to, uint64_t bytes);
// Host code dereferences a device pointer.
void host_access(uint64_t pointer, uint64_t bytes, Mode mode);
// False, after a finding, if `pointer` is not the start of a live allocation.
bool host_free(Site site, void* pointer);

}  // namespace kernscope
