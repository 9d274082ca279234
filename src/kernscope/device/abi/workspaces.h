// What calls do to the memory that they are lent for their own purposes.
#pragma once

#include "isa/numbers.h"
#include "isa/place.h"

namespace kernscope::workspaces {

// GM in which an API keeps flags. Cores race on it by design, and may each clear all of it.
void use_sync_workspace(const char* api, const Place& flags, uint64_t bytes, bool zeroed);
// A toolkit's library passes messages through the system workspace. False if this block has said so before.
bool start_messages(const uint8_t* workspace);
// Leaves UB undefined, on pipe V.
void clobber_scratch(const char* api, const Place& scratch, uint64_t bytes);
// Writes `value` into `scratch` on pipe V, and from there to GM on MTE3.
void fill_global(const char* api, const Place& target, const Place& scratch, uint64_t count, uint32_t element,
                 Scalar value);

}  // namespace kernscope::workspaces
