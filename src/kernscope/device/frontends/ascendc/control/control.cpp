#include "abi/control.h"

#include <algorithm>

#include "abi/cube.h"
#include "abi/saturation.h"
#include "arch/tensor_calls.h"
#include "machine/core.h"
#include "support/call_stacks.h"

namespace kernscope::control {
namespace {

constexpr int kAtomicType = 6;  // three bits
constexpr int kAtomicRule = 9;  // two bits
constexpr int kHf32 = 46;
constexpr int kHf32TiesAway = 47;
constexpr int kKeepsInfinities = 48;
constexpr int kKeepsNan = 50;
constexpr int kProductOrder = 51;
constexpr int kIntegersSaturate = 53;
constexpr int kCounterMask = 56;
constexpr int kCastsWrap = 59;
constexpr int kRulesCasts = 60;
// On the 950: the bits that a reset sets, and those that concern only the caches or the cube unit.
constexpr uint64_t kAlwaysSet = 1 << 3;
constexpr uint64_t kAfterReset = kAlwaysSet | uint64_t{1} << kRulesCasts;
constexpr uint64_t kIdleBits = uint64_t{0xff} << 16 | uint64_t{1} << 45;

// From the field's value 1 on; 0 turns atomic copies off.
constexpr DType kAtomicTypes[] = {DType::F32, DType::F16, DType::I16, DType::I32, DType::I8, DType::BF16};

constexpr uint64_t bit(int at, bool set = true) { return uint64_t{set} << at; }

void write_saturation(const char* api, uint64_t word) {
  SaturationControl& control = saturation_control();
  const uint64_t lasting = bit(kKeepsNan) | bit(kIntegersSaturate) | bit(kCastsWrap) | bit(kRulesCasts);
  if ((word ^ read()) & (word ^ kAfterReset) & lasting) control.set_at = here(api);
  control.keeps_nan = word & bit(kKeepsNan);
  control.integers = word & bit(kIntegersSaturate);
  control.rules_casts = word & bit(kRulesCasts);
}

// Nothing, after a finding, for bits that kernels may not have.
uint64_t field_of(const char* api, int first, int last) {
  if (!calls_use_registers() && (first != kKeepsInfinities || last != kKeepsInfinities)) {
    bad_argument(api, "this chip only lets kernels have bit %d", kKeepsInfinities);
  } else if (first < 0 || last < first || last > 63) {
    bad_argument(api, "bits %d to %d are no field of the control register", first, last);
  } else {
    return UINT64_MAX >> (63 - (last - first)) << first;
  }
  return 0;
}

}  // namespace

uint64_t read() {
  const Registers& held = registers();
  const cube::CubeRegisters& cube = this_core().local<cube::CubeRegisters>();
  const SaturationControl& control = saturation_control();
  uint64_t word = held.idle_control | bit(kCounterMask, held.counter_mask) | bit(kCastsWrap, held.casts_wrap);
  word |= bit(kHf32, cube.hf32) | bit(kHf32TiesAway, cube.hf32_ties_away) | bit(kKeepsInfinities, !control.floats);
  if (calls_use_registers()) {
    word |= kAlwaysSet | bit(kKeepsNan, control.keeps_nan) | bit(kIntegersSaturate, control.integers) |
            bit(kRulesCasts, control.rules_casts);
  }
  if (held.atomic != Atomic::None) {
    const uint64_t type = std::ranges::find(kAtomicTypes, held.atomic_type) - kAtomicTypes + 1;
    word |= type << kAtomicType | (static_cast<uint64_t>(held.atomic) - 1) << kAtomicRule;
  }
  return word;
}

void write(const char* api, uint64_t word) {
  Registers& held = registers();
  cube::CubeRegisters& cube = this_core().local<cube::CubeRegisters>();
  if (calls_use_registers()) {
    word |= kAlwaysSet;
    write_saturation(api, word);
  }
  held.idle_control = word & (bit(kProductOrder) | (calls_use_registers() ? kIdleBits : 0));
  // A kernel reads the word, changes some bits and writes it back, which sets none of the others.
  const bool counting = word & bit(kCounterMask);
  if (counting != held.counter_mask) set_counter_mode(api, counting);
  held.casts_wrap = word & bit(kCastsWrap);
  cube.hf32 = word & bit(kHf32);
  cube.hf32_ties_away = word & bit(kHf32TiesAway);
  saturation_control().floats = !(word & bit(kKeepsInfinities));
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

uint64_t read_bits(const char* api, int first, int last) {
  return (read() & field_of(api, first, last)) >> (first & 63);
}

void write_bits(const char* api, int first, int last, uint64_t value) {
  const uint64_t field = field_of(api, first, last);
  if (!field) return;
  if (value > field >> first) bad_argument(api, "the value %lu does not fit in bits %d to %d", value, first, last);
  write(api, (read() & ~field) | (value << first & field));
}

void reset_bits(const char* api, int first, int last) {
  const uint64_t field = field_of(api, first, last);
  write(api, (read() & ~field) | (kAfterReset & field));
}

}  // namespace kernscope::control
