// What the host tells the check of undefined bytes. Reading such bytes back is a warning, since padding is read back
// too. It becomes an error when host code goes on to look at them.
#pragma once

#include "machine/memory.h"

namespace kernscope {

// A launch is given this pointer, and may be the one that should have filled it.
void note_argument(Site launch, uint64_t pointer);

// These bytes of `memory` have been copied to `target`.
void note_host_copy(Site copy, const Memory& memory, Range offsets, const void* target);

// For an operator of a framework, which works outside the machine. The first gives an origin that still names the
// launch or the allocation to blame once the bytes have been moved; `certain` says that they decide the result.
Origin origin_to_carry(const Memory& memory, Origin origin);
void report_undefined_operand(Site site, Origin origin, bool certain);

// While it is false, the calls below have nothing to do.
extern bool host_holds_undefined_bytes;
void host_reads(const volatile void* address, uint64_t bytes);
void host_overwrites(const volatile void* address, uint64_t bytes);
void host_frees(const void* block);

}  // namespace kernscope
