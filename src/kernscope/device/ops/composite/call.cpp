#include "ops/composite/call.h"

#include <optional>

#include "checks/definedness.h"
#include "kernscope/sync.h"
#include "machine/arithmetic.h"
#include "machine/findings.h"
#include "machine/operation.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope::composite {

struct Part {
  enum class Use : uint8_t { Read, Write, Spoil };

  const char* role;
  Use use;
  Tensor tensor;
  Grid grid;
  uint32_t alignment;
  const Access* access = nullptr;  // while its operation lasts
  std::optional<Values> values = {};

  uint64_t count() const { return grid.planes * grid.rows * grid.columns; }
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
  std::string rejection;
  bool sources_read = false;
  Call::Body body;

  Part& operator[](Operand operand) { return parts[static_cast<int>(operand)]; }
  Operand add(Part part) {
    parts.push_back(std::move(part));
    return static_cast<Operand>(parts.size() - 1);
  }
};

namespace {

Operation* computing = nullptr;  // no other core runs while a body does

bool admit(Operation& op, Plan& plan, Mode mode) {
  for (Part& part : plan.parts) {
    if ((part.use == Part::Use::Read) != (mode == Mode::Read) || !part.count()) continue;
    part.access = &op.add(part.role, mode, part.tensor.place, part.region(), part.alignment);
  }
  if (plan.rejection.empty()) return op.admit();
  if (mode == Mode::Write) op.reject("%s", plan.rejection.c_str());
  return false;
}

void read_sources(Operation& op, Plan& plan) {
  plan.sources_read = admit(op, plan, Mode::Read);
  for (Part& part : plan.parts) {
    if (!plan.sources_read || part.use != Part::Use::Read) continue;
    part.values.emplace(part.count() ? op.snapshot(*part.access) : Values(0, bytes_each(part.tensor)));
  }
}

void write_results(Operation& op, Plan& plan) {
  if (!admit(op, plan, Mode::Write)) return;
  bool any_result = false;
  for (const Part& part : plan.parts) {
    if (part.use == Part::Use::Read || !part.count()) continue;
    any_result |= part.use == Part::Use::Write;
    // After a bad source the results count as written, so that nothing follows from the one mistake.
    if (!plan.sources_read) {
      op.store(*part.access, op.output(*part.access));
    } else if (part.use == Part::Use::Spoil) {
      op.clobber(*part.access);
    }
  }
  if (!plan.sources_read || !any_result) return;
  computing = &op;
  Work work(op, plan);
  plan.body(work);
}

void report_overlap(const char* api, const Part& a, const Part& b, const char* rule) {
  if (!this_core().has(Pipe::V)) return;
  const Space space = a.tensor.place.space;
  bad_argument(api, "`%s` (%s) overlaps `%s` (%s), %s", a.role, range_text(space, a.begin(), a.end()).c_str(), b.role,
               range_text(space, b.begin(), b.end()).c_str(), rule);
}

}  // namespace

Origin merge_undefined(Origin a, Origin b) { return computing->combine(a, b); }

uint32_t bytes_each(const Tensor& tensor) { return size_of(tensor.type); }

const Values& Work::values(Operand source) const { return *plan_[source].values; }

Reals Work::reals(Operand source) const {
  if (source == Operand::None) return {};
  const Values& given = values(source);
  const std::vector<float> floats = floats_of(given, plan_[source].tensor.type);
  Reals found(floats.size());
  for (size_t index = 0; index < found.size(); ++index) found[index].value = floats[index];
  for (size_t index = 0; index < found.size() && !given.all_defined(); ++index) {
    if (const Origin origin = given.origin(index)) found[index].origin = whole(origin);
  }
  return found;
}

Values Work::room(Operand result) const { return {plan_[result].count(), bytes_each(plan_[result].tensor)}; }

void Work::put(Operand result, const Values& values) {
  if (result != Operand::None && plan_[result].count()) op_.store(*plan_[result].access, values);
}

void Work::put(Operand result, const Reals& reals) {
  if (result == Operand::None) return;
  Values values = room(result);
  std::vector<float> floats(values.count());
  for (size_t index = 0; index < floats.size(); ++index) {
    floats[index] = reals[index].value;
    if (reals[index].origin) values.set_origin(index, reals[index].origin);
  }
  narrow(plan_[result].tensor.type, floats.data(), values.data(), floats.size());
  put(result, values);
}

void Work::gather(Operand result, Operand source, const std::function<uint64_t(uint64_t)>& from) {
  Values moved = room(result);
  const Values& given = values(source);
  for (uint64_t index = 0; index < moved.count(); ++index) moved.assign(index, given, from(index));
  put(result, moved);
}

void Work::require_defined(Operand source, const char* use) { op_.require_defined(values(source), use); }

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

void Call::use(const Scratch& scratch, uint64_t bytes, Need need) {
  if (need == Need::None || bytes == 0) return;
  const bool passed = scratch.source == Scratch::Source::Argument;
  const char* lack = passed                                     ? "`sharedTmpBuffer` is empty"
                     : scratch.source == Scratch::Source::Stack ? "the `TPipe` has handed out all of UB"
                                                                : "there is no `TPipe` to take it from";
  require(need != Need::Sure || scratch.bytes, "it needs temporary space, and %s", lack);
  const uint64_t least = need == Need::Sure && passed ? std::min<uint64_t>(bytes, kRepeatBytes) : 0;
  require(scratch.bytes >= least, "its temporary buffer has %lu bytes, and it needs at least %lu",
          uint64_t{scratch.bytes}, least);
  Part part = {passed ? "sharedTmpBuffer" : "stack buffer",
               Part::Use::Spoil,
               {scratch.place, DType::U8},
               std::min<uint64_t>(bytes, scratch.bytes),
               0};
  for (const Part& other : plan_->parts) {
    if (!plan_->rejection.empty() || !part.overlaps(other)) continue;
    return report_overlap(plan_->api, part, other, "and temporary space must lie clear of every operand");
  }
  plan_->add(std::move(part));
}

bool Call::require(bool holds, const char* format, ...) {
  if (holds || !plan_->rejection.empty()) return holds;
  va_list arguments;
  va_start(arguments, format);
  plan_->rejection = vtext(format, arguments);
  va_end(arguments);
  return false;
}

bool Call::require_type(const Tensor& tensor, Types allowed) {
  if (allowed.has(tensor.type)) return true;
  std::string names;
  for (int index = 0; index <= static_cast<int>(DType::F64); ++index) {
    const auto type = static_cast<DType>(index);
    if (allowed.has(type)) names += text("%s%s", names.empty() ? "" : ", ", name_of(type));
  }
  return require(false, "on this chip it takes %s, not %s", names.c_str(), name_of(tensor.type));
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
  const Part &first = (*plan_)[a], &second = (*plan_)[b];
  return first.overlaps(second) && first.begin() == second.begin() &&
         bytes_each(first.tensor) == bytes_each(second.tensor);
}

void Call::apart(Operand result, std::initializer_list<Operand> sources) {
  for (const Operand source : sources) {
    if (result == Operand::None || source == Operand::None || !plan_->rejection.empty()) continue;
    const Part &to = (*plan_)[result], &from = (*plan_)[source];
    if (to.overlaps(from)) return report_overlap(plan_->api, to, from, "which this function does not support");
  }
}

void Call::apart_or_same(Operand result, std::initializer_list<Operand> sources) {
  for (const Operand source : sources) {
    if (!same(result, source)) apart(result, {source});
  }
}

void Call::run(Body body) {
  plan_->body = std::move(body);
  issue(plan_->api, Pipe::V, [plan = plan_](Operation& op) { read_sources(op, *plan); });
  pipe_barrier(plan_->api, Pipe::V);
  issue(plan_->api, Pipe::V, [plan = plan_](Operation& op) { write_results(op, *plan); });
  pipe_barrier(plan_->api, Pipe::V);
  // The functions set masks of their own, and leave the default one.
  registers().counter_mask = false;
  registers().mask[0] = registers().mask[1] = UINT64_MAX;
}

void Call::run_as_one(Pipe pipe, Body body) {
  plan_->body = std::move(body);
  issue(plan_->api, pipe, [plan = plan_](Operation& op) {
    read_sources(op, *plan);
    write_results(op, *plan);
  });
}

}  // namespace kernscope::composite
