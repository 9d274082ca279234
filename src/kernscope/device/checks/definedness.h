// Undefined bytes are followed, not reported where they are read: computing on spare lanes is legal. Each carries an
// origin, which says where it was first read and where it met defined data.
#pragma once

#include "machine/access.h"

namespace kernscope {

// Calls `visit(begin, end, origin)` for each stretch of undefined bytes.
template <class Visit>
void for_each_undefined(const Memory& memory, uint64_t begin, uint64_t end, Visit visit) {
  for (uint64_t stop; begin < end; begin = stop) {
    stop = memory.origins.run_end(begin, end);
    if (const Origin origin = memory.origins.at(begin)) visit(begin, stop, origin);
  }
}

// The origin once `site` has read it through `access`; only the first read is kept.
Origin traced(Origin origin, Site site, const Access& access);
// For bytes that a call overwrites with nothing in particular.
Origin left_undefined_by(Site site, Space space);
// The origin once `site` has combined it with defined data; only the first time is kept.
Origin mixed_at(Origin origin, Site site);
bool is_mixed(Origin origin);

// In a comparison's result each bit is a lane, so a byte can be undefined in part.
Origin in_bits(Origin origin, uint8_t bits);
uint8_t undefined_bits(Origin origin);
inline Origin whole(Origin origin) { return in_bits(origin, 0xff); }

// An error: `use` reads "as a scalar".
void report_undefined_use(Site site, Origin origin, const char* use);
// The host takes these bytes: an error if they spoiled defined data, else a warning.
void check_read_back(Site site, const Memory& memory, uint64_t begin, uint64_t end);

}  // namespace kernscope
