// The 950's registers, as they lie among a kernel's locals. Each carries its own shadow state, so that a copy or a
// reference cast takes that along. Only the runtime reads the members.
#pragma once

#include <cstdint>

#include "support/attributes.h"

namespace kernscope::reg {

inline constexpr uint32_t kRegisterBytes = 256;

// Names the set of loads that a value is computed from. 0 is the empty set.
using Lineage = uint64_t;

enum class Content : uint8_t { Unwritten, Defined, PartlyDefined };
// What becomes of the lanes of a result that its mask leaves out.
enum class Merge : uint8_t { Zeroing, Merging };

struct Register {
  KERNSCOPE_FAST Register() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear all of it

  uint8_t bytes[kRegisterBytes];
  Lineage lineage = 0;
  Content content = Content::Unwritten;
  uint16_t origins[kRegisterBytes];  // an `Origin` for each byte, if it is partly defined
};

// A bit for each byte of a register. An element obeys the bit of its lowest byte.
struct MaskBits {
  uint64_t words[kRegisterBytes / 64];

  bool at(uint32_t byte) const { return words[byte / 64] >> byte % 64 & 1; }
  void set(uint32_t byte) { words[byte / 64] |= uint64_t{1} << byte % 64; }
  bool any() const { return words[0] | words[1] | words[2] | words[3]; }
};

struct Mask {
  KERNSCOPE_FAST Mask() {}  // NOLINT(modernize-use-equals-default): as above

  MaskBits on;
  MaskBits undefined;  // if it is partly defined
  Lineage lineage = 0;
  uint16_t origin = 0;  // of the undefined bits
  Content content = Content::Unwritten;
};

}  // namespace kernscope::reg
