#include "frontends/high_level/composite/call.h"

#include <optional>

#include "abi/sync.h"
#include "compute/copy.h"
#include "machine/compare_register.h"
#include "machine/core.h"
#include "machine/issue.h"
#include "machine/modes.h"
#include "support/unchecked.h"

namespace kernscope::composite {

struct Part {
  enum class Use : uint8_t { Read, Write, Spoil, Graze };

  const char* role;
  Use use;
  Tensor tensor;
  Grid grid;
  uint32_t alignment;
  std::optional<uint64_t> offset = {};  // in the temporary space, if it is a part of that
  Operand operand = Operand::None;      // in its instruction; None if it is empty
  std::optional<Values> values = {};

  uint64_t count() const { return grid.planes * grid.rows * grid.columns; }
  bool is_written() const { return count() && (use == Use::Write || use == Use::Spoil); }
  uint64_t begin() const { return tensor.place.address; }
  uint64_t end() const {
    const uint64_t last_row = (grid.planes - 1) * grid.plane_pitch + (grid.rows - 1) * grid.pitch;
    return begin() + (count() ? last_row + grid.columns : 0) * bytes_each(tensor);
  }
  bool inside_buffer() const { return !tensor.place.owner || end() <= tensor.place.end; }
  // An operand that runs past its buffer is reported as that, not for what it then meets.
  bool overlaps(const Part& other) const {
    return tensor.given() && inside_buffer() && other.inside_buffer() &&
           tensor.place.space == other.tensor.place.space &&
           std::max(begin(), other.begin()) < std::min(end(), other.end());
  }
  Region region() const {
    const uint32_t element = bytes_each(tensor);
    Region region = rows(grid.rows, grid.columns, grid.pitch * element, element);
    region.axes[1] = {grid.planes, static_cast<int64_t>(grid.plane_pitch * element)};
    return region;
  }
};

struct Plan {
  const char* api;
  std::vector<Part> parts;
  Events events = Events::None;
  Edge opening, closing, on_scalar_unit;
  std::string rejection;
  bool sources_read = false;
  bool space_is_unknown = false;  // it takes temporary space, and only A2's needs have been given
  Call::Body body;

  Part& operator[](Operand operand) { return parts[static_cast<int>(operand)]; }
  Operand add(Part part) {
    parts.push_back(std::move(part));
    return static_cast<Operand>(parts.size() - 1);
  }
};

namespace {

void add_parts(Instruction& instruction, Plan& plan, Mode mode) {
  for (Part& part : plan.parts) {
    if (mode == Mode::Read ? part.use != Part::Use::Read || !part.count() : !part.is_written()) continue;
    part.operand =
        instruction.add({part.role, mode, part.tensor.place, part.region(), part.tensor.type, part.alignment});
  }
  if (mode == Mode::Write) instruction.rejection = plan.rejection;
}

// These accesses move no bytes: they are there to be ordered. An operand out of bounds is reported by those that do.
void touch(const Plan& plan, Pipe pipe, const Edge& edge) {
  if (!plan.rejection.empty()) return;
  Instruction instruction(Opcode::Library, pipe);
  const auto add = [&](const Part& part, Mode mode) {
    if (part.count() && part.inside_buffer())
      instruction.add({part.role, mode, part.tensor.place, part.region(), part.tensor.type, 1});
  };
  for (const auto& [operands, mode] : {std::pair{&edge.reads, Mode::Read}, {&edge.writes, Mode::Write}}) {
    for (const Operand operand : *operands) {
      if (operand != Operand::None) add(plan.parts[static_cast<int>(operand)], mode);
    }
  }
  for (const Part& part : plan.parts) {
    if (!part.offset) continue;
    for (const Stretch stretch : edge.space) {
      const uint64_t begin = std::max(stretch.begin, *part.offset);
      const uint64_t end = std::min(stretch.begin + stretch.bytes, *part.offset + part.count());
      if (begin < end) add({part.role, part.use, part.tensor + (begin - *part.offset), end - begin, 0}, Mode::Write);
    }
  }
  if (!instruction.accesses.empty()) issue(plan.api, std::move(instruction), [](Execution&) {});
}

void read_sources(Execution& run, Plan& plan) {
  plan.sources_read = true;
  for (Part& part : plan.parts) {
    if (part.use != Part::Use::Read) continue;
    part.values.emplace(part.count() ? run.snapshot(part.operand) : Values(0, bytes_each(part.tensor)));
  }
}

void write_results(Execution& run, Plan& plan) {
  bool any_result = false;
  for (const Part& part : plan.parts) {
    if (!part.is_written()) continue;
    any_result |= part.use == Part::Use::Write;
    // After a bad source the results count as written, so that nothing follows from the one mistake.
    if (!plan.sources_read) {
      run.store(part.operand, run.output(part.operand));
    } else if (part.use == Part::Use::Spoil) {
      run.clobber(run[part.operand]);
    }
  }
  if (!plan.sources_read || !any_result) return;
  Work work(run, plan);
  plan.body(work);
}

void order(const char* api, Events events) {
  if (events == Events::None) return;
  if (events != Events::ToVector) order_pipes(api, {Pipe::V, Pipe::S});
  if (events != Events::ToScalar) order_pipes(api, {Pipe::S, Pipe::V});
  if (events == Events::OfReduceSum) order_pipes(api, {Pipe::S, Pipe::MTE3});
}

std::string lack_of_space(const Scratch& scratch, uint64_t least) {
  if (scratch.source == Scratch::Source::NoPipe)
    return text("it needs %lu bytes of temporary space, and there is no `TPipe` to take them from", least);
  const char* holder =
      scratch.source == Scratch::Source::Stack ? "what the `TPipe` has left of UB" : "`sharedTmpBuffer`";
  return text("it needs %lu bytes of temporary space, and %s has %u", least, holder, scratch.bytes);
}

void report_overlap(const char* api, const Part& a, const Part& b, const char* rule) {
  if (!this_core().has(Pipe::V)) return;
  const Space space = a.tensor.place.space;
  bad_argument(api, "`%s` (%s) overlaps `%s` (%s), %s", a.role, range_text(space, a.begin(), a.end()).c_str(), b.role,
               range_text(space, b.begin(), b.end()).c_str(), rule);
}

}  // namespace

uint32_t bytes_each(const Tensor& tensor) { return size_of(tensor.type); }

bool is_on_registers() { return &architecture() == &kDav3510; }

void leave_mask(uint64_t low, uint64_t high) {
  if (is_on_registers()) return;
  Core& core = this_core();
  reset_mask(core.registers);
  core.registers.mask[0] = low;
  core.registers.mask[1] = high;
  note_mask(core);
}

const Values& Work::values(Operand source) const { return *plan_[source].values; }

Reals Work::reals(Operand source) const {
  if (source == Operand::None) return {};
  return reals_of(values(source), plan_[source].tensor.type);
}

Values Work::room(Operand result) const { return {plan_[result].count(), bytes_each(plan_[result].tensor)}; }

void Work::put(Operand result, const Values& values) {
  if (result != Operand::None && plan_[result].count()) run_.store(plan_[result].operand, values);
}

void Work::put(Operand result, const Reals& reals) {
  if (result != Operand::None) put(result, values_of(reals, plan_[result].tensor.type));
}

void Work::gather(Operand result, Operand source, const std::function<uint64_t(uint64_t)>& from) {
  Values moved = room(result);
  kernscope::gather(moved, values(source), from);
  put(result, moved);
}

void Work::require_defined(Operand source, const char* use) { run_.require_defined(values(source), use); }

Call::Call(const char* api) : plan_(new Plan{api}) { plan_->parts.reserve(8); }

Operand Call::read(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment) {
  return plan_->add({role, Part::Use::Read, tensor, grid, alignment});
}

Operand Call::write(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment) {
  return plan_->add({role, Part::Use::Write, tensor, grid, alignment});
}

void Call::spoil(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment) {
  plan_->add({role, Part::Use::Spoil, tensor, grid, alignment});
}

Operand Call::graze(const char* role, const Tensor& tensor, Grid grid) {
  return plan_->add({role, Part::Use::Graze, tensor, grid, 0});
}

void Call::use(const Scratch& scratch, const std::vector<Stretch>& stretches) {
  plan_->space_is_unknown = is_on_registers();
  if (!is_on_registers()) occupy(scratch, stretches);
}

void Call::occupy(const Scratch& scratch, const std::vector<Stretch>& stretches) {
  plan_->space_is_unknown = false;
  uint64_t end = 0;
  for (const Stretch stretch : stretches) end = std::max(end, stretch.bytes ? stretch.begin + stretch.bytes : 0);
  // A device does not look at the tensor's size here, so the rest of its buffer serves too.
  const bool in_buffer = scratch.place.owner && scratch.place.address + end <= scratch.place.end;
  if (!plan_->rejection.empty()) return;
  // An overrun harms what lies behind the space and not the result, so the call is still carried out.
  if (!in_buffer && end > scratch.bytes) {
    if (this_core().has(Pipe::V)) bad_argument(plan_->api, "%s", lack_of_space(scratch, end).c_str());
    return;
  }
  const char* role = scratch.source == Scratch::Source::Argument ? "sharedTmpBuffer" : "stack buffer";
  const size_t operands = plan_->parts.size();
  for (const Stretch stretch : stretches) {
    if (!stretch.bytes) continue;
    Part part = {role, Part::Use::Spoil, {scratch.place + stretch.begin, DType::U8}, stretch.bytes, 0, stretch.begin};
    for (size_t index = 0; index < operands; ++index) {
      if (!part.overlaps(plan_->parts[index])) continue;
      return report_overlap(plan_->api, part, plan_->parts[index],
                            "and temporary space must lie clear of every operand");
    }
    plan_->add(std::move(part));
  }
}

void Call::use(const Scratch& scratch, const Split& split, uint64_t count) {
  if (!split.lane_bytes() || !require_space(scratch, split.least())) return;
  const uint64_t round = split.lanes_in(scratch.bytes) * split.lane_bytes();
  require(count * split.lane_bytes() <= round || round % kBlockBytes == 0 || split.granule > 1,
          "it works in rounds of %lu bytes, the size of its temporary space, so the second would be misaligned", round);
  use(scratch, split.written(scratch.bytes, count));
}

bool Call::require_space(const Scratch& scratch, uint64_t least) {
  plan_->space_is_unknown = is_on_registers();
  if (is_on_registers()) return false;  // there are no rounds to plan
  return scratch.bytes >= least || require(false, "%s", lack_of_space(scratch, least).c_str());
}

void Call::synchronize(Events events) { plan_->events = events; }

void Call::open_with(Edge edge) { plan_->opening = std::move(edge); }

void Call::end_with(Edge edge) { plan_->closing = std::move(edge); }

void Call::open_on_scalar_unit(Edge edge) { plan_->on_scalar_unit = std::move(edge); }

void Call::spoil_compare_register() {
  if (is_on_registers()) return;
  this_core().pipes.in_turn(Pipe::V, [api = plan_->api] { compare_register() = {.spoilt_by = api}; });
}

void Call::consume(Operand source, Operand result) {
  if (source == Operand::None || same(source, result)) return;
  const Part& part = (*plan_)[source];
  spoil(part.role, part.tensor, part.grid);
}

bool Call::require(bool holds, const char* format, ...) {
  if (holds || !plan_->rejection.empty()) return holds;
  va_list arguments;
  va_start(arguments, format);
  plan_->rejection = vtext(format, arguments);
  va_end(arguments);
  return false;
}

bool Call::require_type(const Tensor& tensor, TypeSet allowed) {
  if (contains(allowed, tensor.type)) return true;
  return require(false, "on this chip it takes %s, not %s", names_of(allowed).c_str(), name_of(tensor.type));
}

bool Call::require_whole_blocks(const char* name, const Tensor& tensor, uint64_t count) {
  return require(whole_blocks(tensor, count), "`%s` is %lu, which is %lu bytes; it must fill whole 32-byte blocks",
                 name, count, count * bytes_each(tensor));
}

void Call::discourage(const char* format, ...) {
  if (!this_core().has(Pipe::V)) return;
  va_list arguments;
  va_start(arguments, format);
  undocumented_use(plan_->api, vtext(format, arguments).c_str());
  va_end(arguments);
}

bool Call::same(Operand a, Operand b) const {
  if (a == Operand::None || b == Operand::None) return false;
  const Part& first = (*plan_)[a];
  const Part& second = (*plan_)[b];
  return first.overlaps(second) && first.begin() == second.begin() &&
         bytes_each(first.tensor) == bytes_each(second.tensor);
}

void Call::apart(Operand result, std::initializer_list<Operand> sources) {
  for (const Operand source : sources) {
    if (result == Operand::None || source == Operand::None || !plan_->rejection.empty()) continue;
    const Part& to = (*plan_)[result];
    const Part& from = (*plan_)[source];
    if (to.overlaps(from)) return report_overlap(plan_->api, to, from, "which this function does not support");
  }
}

void Call::apart_or_same(Operand result, std::initializer_list<Operand> sources) {
  for (const Operand source : sources) {
    if (!same(result, source)) apart(result, {source});
  }
}

void Call::better_apart(Operand result, Operand source) {
  if (!same(result, source)) return apart(result, {source});
  discourage("`%s` and `%s` are the same memory", (*plan_)[result].role, (*plan_)[source].role);
}

void Call::run(Body body) {
  run_keeping_mask(std::move(body));
  leave_mask(UINT64_MAX, UINT64_MAX);
}

void Call::run_keeping_mask(Body body) {
  if (plan_->space_is_unknown) leave_unchecked("the temporary space of some of the 950's high-level calls");
  if (is_on_registers()) return run_as_one(Pipe::V, std::move(body));
  plan_->body = std::move(body);
  touch(*plan_, Pipe::S, plan_->on_scalar_unit);
  touch(*plan_, Pipe::V, plan_->opening);
  pipe_barrier(plan_->api, Pipe::V);
  if (plan_->rejection.empty()) {
    Instruction first(Opcode::Library, Pipe::V);
    add_parts(first, *plan_, Mode::Read);
    issue(plan_->api, std::move(first), [plan = plan_](Execution& run) { read_sources(run, *plan); });
  }
  pipe_barrier(plan_->api, Pipe::V);
  order(plan_->api, plan_->events);
  Instruction last(Opcode::Library, Pipe::V);
  add_parts(last, *plan_, Mode::Write);
  issue(plan_->api, std::move(last), [plan = plan_](Execution& run) { write_results(run, *plan); });
  pipe_barrier(plan_->api, Pipe::V);
  touch(*plan_, Pipe::V, plan_->closing);
}

void Call::run_as_one(Pipe pipe, Body body) {
  plan_->body = std::move(body);
  Instruction instruction(Opcode::Library, pipe);
  add_parts(instruction, *plan_, Mode::Read);
  add_parts(instruction, *plan_, Mode::Write);
  issue(plan_->api, std::move(instruction), [plan = plan_](Execution& run) {
    read_sources(run, *plan);
    write_results(run, *plan);
  });
}

}  // namespace kernscope::composite
