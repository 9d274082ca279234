// How printing calls leave for the Python side; simulation/printing.py is the other end.
#pragma once

#include "machine/core.h"
#include "support/channel.h"

namespace kernscope::printing {

void send_call(const char* call, Site site, Json record, std::string_view payload = {});

}  // namespace kernscope::printing
