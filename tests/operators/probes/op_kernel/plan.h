#pragma once

#include <cstdint>

struct Plan {
  uint32_t count;
  uint32_t lists;
  int32_t added;
};
