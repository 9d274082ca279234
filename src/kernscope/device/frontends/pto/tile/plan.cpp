#include "frontends/pto/tile/plan.h"

#include "abi/sync.h"
#include "machine/issue.h"

namespace kernscope::tile {
namespace {

// What the steps of one instruction share. Either may be held back behind a wait.
struct Progress {
  std::vector<Values> inputs;
  bool first_step_missing = false;
};

// Its operands are the sources, and then the targets.
Instruction step(Pipe pipe, const std::vector<Access>& sources, const std::vector<Access>& targets) {
  Instruction instruction(Opcode::Library, pipe);
  for (const Access& source : sources) instruction.add(source);
  for (const Access& target : targets) instruction[instruction.add(target)].mode = Mode::Write;
  for (Access& access : instruction.accesses) {
    if (pipe == Pipe::S) access.alignment = access.region.element;
  }
  return instruction;
}

void issue_first_step(const Plan& plan, const std::shared_ptr<Progress>& progress) {
  const size_t sources = plan.early_sources.size();
  const size_t operands = sources + plan.scratch.size();
  progress->first_step_missing = true;
  issue(plan.api, step(Pipe::V, plan.early_sources, plan.scratch), [=](Execution& run) {
    progress->first_step_missing = false;
    for (size_t index = 0; index < sources; ++index) progress->inputs.push_back(run.snapshot(Operand(index)));
    for (size_t index = sources; index < operands; ++index) run.clobber(run[Operand(index)]);
  });
  order_pipes_privately(plan.api, {Pipe::V, plan.pipe});
}

void issue_last_step(const Plan& plan, const std::shared_ptr<Progress>& progress, const Body& body) {
  const size_t sources = plan.sources.size();
  const size_t operands = sources + plan.targets.size();
  const bool reads_target = plan.reads_target;
  issue(plan.api, step(plan.pipe, plan.sources, plan.targets), [=](Execution& run) {
    for (size_t index = 0; index < sources; ++index) progress->inputs.push_back(run.load(Operand(index)));
    std::vector<Values> results;
    for (size_t index = sources; index < operands; ++index) {
      const Access& target = run[Operand(index)];
      results.emplace_back(target.elements(), target.region.element);
    }
    // After a reported fault the results count as written, so that nothing follows from the one mistake.
    if (!progress->first_step_missing) {
      if (reads_target) results.front() = run.snapshot(Operand(sources));
      body(run, results, progress->inputs);
    }
    for (size_t index = sources; index < operands; ++index) run.store(Operand(index), results[index - sources]);
  });
}

}  // namespace

void issue_plan(const Plan& plan, const Body& body) {
  const auto progress = std::make_shared<Progress>();
  if (!plan.early_sources.empty() || !plan.scratch.empty()) issue_first_step(plan, progress);
  if (plan.pipe == Pipe::S && !this_core().is_vector()) return;
  issue_last_step(plan, progress, body);
}

void issue_on_scalar_unit(Plan plan, const Body& body) {
  plan.pipe = Pipe::S;
  if (plan.early_sources.empty() && plan.scratch.empty()) order_pipes_privately(plan.api, {Pipe::V, Pipe::S});
  issue_plan(plan, body);
  order_pipes_privately(plan.api, {Pipe::S, Pipe::V});
}

void pass_through(Execution&, std::span<Values> out, std::span<Values> in) { out[0] = std::move(in[0]); }

std::vector<Access> scratch_in(const char* api, const View& tmp, uint64_t rows, uint64_t bytes) {
  if (!tmp.format) return {};
  const Format& format = *tmp.format;
  rows = row_major(tmp) ? std::min<uint64_t>(rows, format.rows) : 1;
  bytes = std::min<uint64_t>(bytes, row_major(tmp) ? row_pitch(tmp) : format.rows * format.element);
  if (!bytes || !ready(api, {{"tmp", {tmp.format, tmp.storage, 1, 1}}})) return {};
  return {writing("tmp", place_of(tmp), kernscope::rows(rows, bytes, row_pitch(tmp)))};
}

}  // namespace kernscope::tile
