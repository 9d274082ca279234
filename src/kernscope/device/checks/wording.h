// Phrases that the checkers share.
#pragma once

#include <cstring>

#include "machine/access.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {

// "`Add`", but "a raw pointer".
inline std::string actor(Site site) {
  const char* api = api_at(site);
  return strchr(api, ' ') ? api : text("`%s`", api);
}

inline const char* verb(Mode mode) {
  return mode == Mode::Read ? "reads" : mode == Mode::Write ? "writes" : "atomically updates";
}

}  // namespace kernscope
