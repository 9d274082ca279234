// A load may run past its buffer. Those lanes are undefined, and the load is out of bounds once one of them steers the
// kernel or is copied out of UB.
#pragma once

#include "isa/place.h"
#include "machine/memory.h"

namespace kernscope::reg {

// For the bytes of `loaded` that lie outside the buffer of `place`.
Origin overrun_by(Site load, const Place& place, Range loaded);
// False if the bytes are undefined for another reason. `use` reads "as an index".
bool report_if_overrun(Origin origin, Site user, const char* use);
// Undefined lanes have reached UB, so copies from there have to be looked at.
void watch_copies_out();

}  // namespace kernscope::reg
