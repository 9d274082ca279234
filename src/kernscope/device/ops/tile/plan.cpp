#include "ops/tile/plan.h"

#include "kernscope/sync.h"

namespace kernscope::tile {
namespace {

using Accesses = std::vector<const Access*>;

Accesses named(Operation& op, Mode mode, const std::vector<Operand>& operands, Pipe pipe) {
  Accesses accesses;
  for (const Operand& operand : operands) {
    const uint32_t alignment = pipe == Pipe::S ? operand.region.element : operand.alignment;
    Access& access = op.add(operand.role, mode, operand.place, operand.region, alignment);
    access.in_order = operand.in_order;
    accesses.push_back(&access);
  }
  return accesses;
}

// What the steps of one instruction share. Either may be held back behind a wait.
struct Progress {
  Plan plan;
  Body body;
  std::vector<Values> inputs = {};
  bool failed = false;
};

void first_step(Operation& op, Progress& progress) {
  const Plan& plan = progress.plan;
  const Accesses sources = named(op, Mode::Read, plan.early_sources, plan.early_pipe);
  const Accesses scratch = named(op, Mode::Write, plan.scratch, plan.early_pipe);
  progress.failed = !op.admit();
  if (progress.failed) return;
  for (const Access* source : sources) progress.inputs.push_back(op.snapshot(*source));
  for (const Access* area : scratch) op.clobber(*area);
}

void last_step(Operation& op, Progress& progress) {
  const Plan& plan = progress.plan;
  const Accesses sources = named(op, Mode::Read, plan.sources, plan.pipe);
  const Accesses targets = named(op, Mode::Write, plan.targets, plan.pipe);
  if (!op.admit()) return;
  for (const Access* source : sources) progress.inputs.push_back(op.load(*source));
  if (plan.reads_target) progress.inputs.push_back(op.load(*targets.front()));
  std::vector<Values> results;
  for (const Access* target : targets) results.emplace_back(target->elements(), target->region.element);
  // After a reported fault the results count as written, so that nothing follows from the one mistake.
  if (!progress.failed) progress.body(op, results, progress.inputs);
  for (size_t index = 0; index < targets.size(); ++index) op.store(*targets[index], results[index]);
}

}  // namespace

void run(const Plan& plan, const Body& body) {
  const auto progress = std::make_shared<Progress>(plan, body);
  if (!plan.early_sources.empty() || !plan.scratch.empty()) {
    issue(plan.api, plan.early_pipe, [progress](Operation& op) { first_step(op, *progress); });
    order_pipes(plan.api, {plan.early_pipe, plan.pipe});
  }
  if (plan.pipe == Pipe::S && !this_core().is_vector()) return;
  issue(plan.api, plan.pipe, [progress](Operation& op) { last_step(op, *progress); });
}

void run_on_scalar_unit(Plan plan, const Body& body) {
  plan.pipe = Pipe::S;
  if (plan.early_sources.empty() && plan.scratch.empty()) order_pipes(plan.api, {Pipe::V, Pipe::S});
  run(plan, body);
  order_pipes(plan.api, {Pipe::S, Pipe::V});
}

void pass_through(Operation&, std::span<Values> out, std::span<Values> in) { out[0] = std::move(in[0]); }

std::vector<Operand> scratch_in(const char* api, const View& tmp, uint64_t rows, uint64_t bytes) {
  if (!tmp.format || !bytes || !ready(api, {{"tmp", {tmp.format, tmp.storage, 1, 1}}})) return {};
  return {{"tmp", place_of(tmp), kernscope::rows(rows, bytes, row_pitch(tmp))}};
}

void copy_run(Values& to, uint64_t at, const Values& from, uint64_t first, uint64_t count) {
  const uint64_t element = to.element();
  memmove(to.data() + at * element, from.data() + first * element, count * element);
  if (from.all_defined()) return;
  to.origins.resize(to.bytes());
  std::copy_n(from.origins.begin() + first * element, count * element, to.origins.begin() + at * element);
}

}  // namespace kernscope::tile
