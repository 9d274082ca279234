// The rules for undefined bytes. They are followed, not reported where they are read: computing on spare lanes is
// legal.
//
// Each carries an origin, which says where it was made, where it was first read, and where it first met defined data.
// `site` is always the instruction that is being carried out.
#pragma once

#include <initializer_list>

#include "arch/hardware.h"
#include "arch/operations.h"
#include "compute/values.h"

namespace kernscope {

// What an origin stands for.
struct Provenance {
  Space space = Space::None;
  Site made = 0;  // the allocation, or the call that left the bytes undefined
  bool clobbered = false;
  bool filler = false;  // from `filler_left_by`, and from nothing else that is undefined
  Site first_read = 0;
  Site mixed = 0;
  uint8_t bits = 0xff;  // in a comparison's result each bit is a lane, so a byte can be undefined in part

  auto operator<=>(const Provenance&) const = default;
};

Provenance provenance_of(Origin origin);

// For bytes that a call overwrites with nothing in particular.
Origin left_undefined_by(Site site, Space space);
// For the rest of a block that a copy fills with its row's first element. A kernel that counts it in has nearly always
// forgotten its tail, so it is undefined but for the few uses that it cannot harm.
Origin filler_left_by(Site site, Space space);
// Once they have been read from a buffer that `made` allocated. Only the first read is kept.
Origin after_read(Site site, Origin origin, Space space, Site made);
Origin in_bits(Origin origin, uint8_t bits);
uint8_t undefined_bits(Origin origin);
inline Origin whole(Origin origin) { return in_bits(origin, 0xff); }

// Of a result that is computed from both. Where only one is undefined, it has spoiled defined data.
Origin combine(Site site, Origin a, Origin b);
// Of a result that is computed from `count` elements, `stride` apart.
Origin combine_all(Site site, const Values& values, uint64_t first, uint64_t count, uint64_t stride = 1);
// The same for the largest or the smallest of them, whose bytes are at `extreme`. Filler that loses spoils nothing.
Origin combine_for_extreme(Site site, const Values& values, uint64_t first, uint64_t count, const void* extreme);

// Element by element: a result is undefined where any source is.
void inherit(Site site, Values& result, std::initializer_list<const Values*> sources);
// Bit by bit, for And, Or and Not: these combine the results of comparisons, and a defined bit can decide a result
// alone.
void inherit_bits(Site site, Op logic, Values& result, const Values& a, const Values* b);
// For a matrix whose rows are each combined with one value: a spare lane spoils nothing, whatever it is scaled by.
void inherit_from_scaled(Site site, Values& result, const Values& matrix, const Values& factors);

}  // namespace kernscope
