// A compiler whose dump does not give exactly these four marks cannot be trusted to prove a fit.
#include "pto/pto-inst.hpp"

extern "C" void kernel_entry(int64_t* args) {
  pto::Tile<pto::TileType::Vec, float, 1, 256> tile;
  TASSIGN(tile, 4096);
  TASSIGN(tile, args[0]);
  if (args[1] >= 0 && args[1] < 8) TASSIGN(tile, args[1] * 1024);
  for (int64_t index = 0; index < args[2]; ++index) TASSIGN(tile, index * 1024);
}
