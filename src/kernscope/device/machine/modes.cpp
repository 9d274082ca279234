#include "machine/modes.h"

#include "abi/cube.h"
#include "abi/loop_mode.h"
#include "abi/saturation.h"
#include "arch/tensor_calls.h"
#include "machine/core.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

bool is_default(const Registers& held, Lasting which) {
  if (which == Lasting::Atomic) return held.atomic == Atomic::None;
  if (which == Lasting::CounterMode) return !held.counter_mask;
  return (held.mask[0] & held.mask[1]) == UINT64_MAX;
}

void note_set(const char* api, Core& core, Lasting which) {
  Registers& held = core.registers;
  left_at(held, which) = 0;
  // A cube core skips the vector calls of a mixed kernel.
  const bool exists = which == Lasting::Atomic || core.is_vector();
  if (exists && !is_default(held, which)) held.set_at[static_cast<int>(which)] = here(api);
}

Site set_by_this_block(const Registers& held, Lasting which) {
  return is_default(held, which) ? 0 : held.set_at[static_cast<int>(which)];
}

}  // namespace

Registers registers_after(const Registers& last) {
  Registers next;
  for (int which = 0; which < kLasting; ++which) {
    const Site own = set_by_this_block(last, static_cast<Lasting>(which));
    next.left_at[which] = own ? own : last.left_at[which];
  }
  return next;
}

void leave_modes(Core& core) {
  for (const Lasting which : {Lasting::Atomic, Lasting::CounterMode}) {
    if (const Site site = set_by_this_block(core.registers, which)) notify(&Observer::on_mode_left_on, site, which);
  }
}

void note_mask(Core& core) { note_set("", core, Lasting::Mask); }

void rely_on_mask_mode(Core& core) {
  const Site counting = left_at(core.registers, Lasting::CounterMode);
  if (!counting) return;
  notify(&Observer::on_stale_mode, here(""), counting, Lasting::CounterMode);
  left_at(core.registers, Lasting::CounterMode) = left_at(core.registers, Lasting::Mask) = 0;
}

void rely_on_mask(Core& core) {
  rely_on_mask_mode(core);
  const Site mask = std::exchange(left_at(core.registers, Lasting::Mask), 0);
  if (mask) notify(&Observer::on_stale_mode, here(""), mask, Lasting::Mask);
}

void rely_on_atomic_mode(Core& core, const Instruction& instruction) {
  const auto writes_gm = [](const Access& access) {
    return access.mode == Mode::Write && access.place.space == Space::GM;
  };
  if (instruction.pipe == Pipe::S || std::ranges::none_of(instruction.accesses, writes_gm)) return;
  const Site left = std::exchange(left_at(core.registers, Lasting::Atomic), 0);
  notify(&Observer::on_stale_mode, instruction.site, left, Lasting::Atomic);
}

void set_atomic_mode(const char* api, Atomic rule) {
  Core& core = this_core();
  core.registers.atomic = rule;
  note_set(api, core, Lasting::Atomic);
}

void set_counter_mode(const char* api, bool counting) {
  Core& core = this_core();
  core.registers.counter_mask = counting;
  note_set(api, core, Lasting::CounterMode);
}

void reset_modes() {
  Core& core = this_core();
  set_atomic_mode("", Atomic::None);
  reset_mask(core.registers);
  if (calls_use_registers()) {
    saturation_control() = {.floats = saturation_control().floats};
    core.registers.casts_wrap = false;
    loop_mode(true) = loop_mode(false) = {};
  }
  if (core.is_vector()) return;
  core.local<cube::CubeRegisters>().boundary = 0;
  core.local<cube::CubeRegisters>().padding = {0};
}

}  // namespace kernscope
