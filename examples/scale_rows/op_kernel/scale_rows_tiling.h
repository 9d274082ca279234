// The host fills this, and the kernel reads it.
#pragma once

#include <cstdint>

struct ScaleRowsTiling {
  uint32_t rows;
  uint32_t columns;
  uint32_t rowsPerCore;
  uint32_t tileColumns;  // a row is taken in pieces of this many elements
  float alpha;
};
