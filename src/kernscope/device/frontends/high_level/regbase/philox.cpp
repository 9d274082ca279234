// Philox 4x32, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
#include <array>
#include <bit>

#include "abi/high_level/regbase.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::regbase {
namespace {

using namespace composite;

constexpr uint32_t kWords = 4;
using Counter = unsigned __int128;
using Words = std::array<uint32_t, kWords>;
using Key = std::array<uint32_t, 2>;

Words scrambled(Counter counter, Key key, uint32_t rounds) {
  auto words = std::bit_cast<Words>(counter);
  for (uint32_t round = 0; round < rounds; ++round) {
    const uint64_t low = uint64_t{0xD2511F53} * words[0];
    const uint64_t high = uint64_t{0xCD9E8D57} * words[2];
    words = {uint32_t(high >> 32) ^ words[1] ^ key[0], uint32_t(high), uint32_t(low >> 32) ^ words[3] ^ key[1],
             uint32_t(low)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return words;
}

// The low 23 bits, as a fraction of 1.
uint32_t as_uniform_float(uint32_t word) { return std::bit_cast<uint32_t>(float(word & 0x7fffff) * 0x1p-23F); }

}  // namespace

void philox(const Tensor& dst, const RandomRows& stream) {
  Call call("PhiloxRandom");
  call.require_type(dst, k32Bit);
  call.require(stream.rounds == 7 || stream.rounds == 10, "`Rounds` is %u, and must be 7 or 10", stream.rounds);
  const bool is_one_run = stream.rows == 1 || stream.stride == stream.columns;
  call.require(
      is_one_run || (stream.columns % kWords == 0 && stream.stride % kWords == 0 && stream.stride >= stream.columns),
      "`column` is %u and `stride` %u; they must be multiples of 4, and rise in this order", stream.columns,
      stream.stride);
  Key key{};
  Counter counter = 0;
  memcpy(key.data(), stream.key, sizeof key);
  memcpy(&counter, stream.counter, sizeof counter);
  const Operand result = call.write("dstLocal", dst, uint64_t{stream.rows} * stream.columns);
  call.run_as_one(Pipe::V, [=](Work& work) {
    const Values values = work.room(result);
    Words words{};
    for (uint64_t index = 0; index < values.count(); ++index) {
      const uint64_t place = is_one_run ? index : index / stream.columns * stream.stride + index % stream.columns;
      if (place % kWords == 0) words = scrambled(counter + place / kWords, key, stream.rounds);
      const uint32_t word = words[place % kWords];
      values.data<uint32_t>()[index] = dst.type == DType::F32 ? as_uniform_float(word) : word;
    }
    work.put(result, values);
  });
}

}  // namespace kernscope::regbase
