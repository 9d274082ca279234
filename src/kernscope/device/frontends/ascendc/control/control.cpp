#include "abi/control.h"

#include <algorithm>

#include "abi/cube.h"
#include "abi/elementwise.h"
#include "machine/core.h"

namespace kernscope::control {
namespace {

constexpr int kAtomicType = 6;  // three bits
constexpr int kAtomicRule = 9;  // two bits
constexpr int kHf32 = 46;
constexpr int kHf32TiesAway = 47;
constexpr int kKeepsInfinities = 48;
constexpr int kProductOrder = 51;
constexpr int kCounterMask = 56;
constexpr int kCastsWrap = 59;

// From the field's value 1 on; 0 turns atomic copies off.
constexpr DType kAtomicTypes[] = {DType::F32, DType::F16, DType::I16, DType::I32, DType::I8, DType::BF16};

constexpr uint64_t bit(int at, bool set = true) { return uint64_t{set} << at; }

}  // namespace

uint64_t read() {
  const Registers& held = registers();
  const cube::CubeRegisters& cube = this_core().local<cube::CubeRegisters>();
  uint64_t word = held.idle_control | bit(kCounterMask, held.counter_mask) | bit(kCastsWrap, held.casts_wrap);
  word |=
      bit(kHf32, cube.hf32) | bit(kHf32TiesAway, cube.hf32_ties_away) | bit(kKeepsInfinities, !vector::saturation());
  if (held.atomic != Atomic::None) {
    const uint64_t type = std::ranges::find(kAtomicTypes, held.atomic_type) - kAtomicTypes + 1;
    word |= type << kAtomicType | (static_cast<uint64_t>(held.atomic) - 1) << kAtomicRule;
  }
  return word;
}

void write(const char* api, uint64_t word) {
  Registers& held = registers();
  cube::CubeRegisters& cube = this_core().local<cube::CubeRegisters>();
  held.idle_control = word & bit(kProductOrder);
  // A kernel reads the word, changes some bits and writes it back, which sets none of the others.
  const bool counting = word & bit(kCounterMask);
  if (counting != held.counter_mask) set_counter_mode(api, counting);
  held.casts_wrap = word & bit(kCastsWrap);
  cube.hf32 = word & bit(kHf32);
  cube.hf32_ties_away = word & bit(kHf32TiesAway);
  vector::saturation() = !(word & bit(kKeepsInfinities));
  const uint64_t type = word >> kAtomicType & 7;
  const uint64_t rule = word >> kAtomicRule & 3;
  const bool atomic = type != 0 && type <= std::size(kAtomicTypes) && rule != 3;
  const Atomic wanted = atomic ? static_cast<Atomic>(rule + 1) : Atomic::None;
  if (wanted != held.atomic) set_atomic_mode(api, wanted);
  if (atomic) held.atomic_type = kAtomicTypes[type - 1];
  const uint64_t unused_rule = type == 0 ? rule << kAtomicRule : 0;
  if (const uint64_t lost = word ^ read() ^ unused_rule) {
    unsupported("`%s` with bit %d of the control register", api, std::countr_zero(lost));
  }
}

}  // namespace kernscope::control
