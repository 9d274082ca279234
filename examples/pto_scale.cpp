// y = 3x in PTO tiles, with two buffers that take turns. `kernscope footprint` proves that they fit.
#include "host.h"
#include "pto/pto-inst.hpp"

using namespace pto;

constexpr int kRows = 32, kColumns = 256, kElements = kRows * kColumns;
using Block = Tile<TileType::Vec, float, kRows, kColumns>;
using Matrix = GlobalTensor<float, Shape<1, 1, 1, kRows, kColumns>, Stride<1, 1, 1, kColumns, 1>>;

__global__ AICORE void scale(__gm__ float* x, __gm__ float* y, int tiles) {
  set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
  set_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
  for (int index = 0; index < tiles; ++index) {
    const event_t turn = index & 1 ? EVENT_ID1 : EVENT_ID0;
    Block tile;
    TASSIGN(tile, (index & 1) * kElements * sizeof(float));
    Matrix from(x + index * kElements), to(y + index * kElements);
    wait_flag(PIPE_MTE3, PIPE_MTE2, turn);
    TLOAD(tile, from);
    set_flag(PIPE_MTE2, PIPE_V, turn);
    wait_flag(PIPE_MTE2, PIPE_V, turn);
    TMULS(tile, tile, 3.0f);
    set_flag(PIPE_V, PIPE_MTE3, turn);
    wait_flag(PIPE_V, PIPE_MTE3, turn);
    TSTORE(to, tile);
    set_flag(PIPE_MTE3, PIPE_MTE2, turn);
  }
  wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID0);
  wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID1);
}

int main() {
  constexpr int kTiles = 5;
  const std::vector<float> x = sample(kTiles * kElements, 1);
  std::vector<float> expected;
  for (float value : x) expected.push_back(3 * value);

  Device device;
  DeviceArray<float> xDevice(x), yDevice(x.size());
  scale<<<1, nullptr, device.stream>>>((float*)xDevice.data(), (float*)yDevice.data(), kTiles);
  return compare(yDevice.read(), expected);
}
