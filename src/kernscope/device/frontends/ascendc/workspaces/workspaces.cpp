#include "abi/workspaces.h"

#include "abi/project.h"
#include "abi/sync.h"
#include "machine/issue.h"
#include "machine/launch.h"
#include "support/call_stacks.h"

namespace kernscope::workspaces {
namespace {

// Filling the scratch again with the value that it holds changes nothing, so it needs no flag.
struct LastFill {
  uint64_t address = UINT64_MAX;
  uint64_t bits = 0;
  uint32_t element = 0;
};

void spoil(const char* api, const char* role, const Place& place, const Region& region) {
  Instruction instruction(Opcode::Clobber, Pipe::V);
  instruction.write(role, place, region);
  issue(api, std::move(instruction));
}

}  // namespace

void use_sync_workspace(const char* api, const Place& flags, uint64_t bytes, bool zeroed) {
  const Site site = here(api);
  Access access = writing("gmWorkspace", flags, span(bytes)).aligned_to(sizeof(int32_t));
  if (!admit(site, access) || bytes == 0) return;
  notify(&Observer::on_sync_workspace, Range{flags.address, flags.address + bytes});
  if (zeroed) require_defined(site, access, "as its flags, which must start at zero");
  excuse_write(site, access);
}

bool start_messages(const uint8_t* workspace) {
  struct Messages {
    bool started = false;
  };
  const auto begin = reinterpret_cast<uint64_t>(workspace);
  this_core().launch->messages = {begin, begin + kSystemWorkspaceBytes};
  return !std::exchange(this_core().local<Messages>().started, true);
}

void clobber_scratch(const char* api, const Place& scratch, uint64_t bytes) {
  spoil(api, "ubWorkspace", scratch, span(bytes));
}

void fill_global(const char* api, const Place& target, const Place& scratch, uint64_t count, uint32_t element,
                 Scalar value) {
  const Region staged = span(std::min<uint64_t>(count, (scratch.end - scratch.begin) / element), element);
  LastFill& last = this_core().local<LastFill>();
  if (last.address != scratch.address || last.bits != value.bits || last.element != element) {
    last = {scratch.address, value.bits, element};
    spoil(api, "its own UB buffer", scratch, staged);
  }
  order_pipes(api, {Pipe::V, Pipe::MTE3});
  Instruction store(Opcode::Library, Pipe::MTE3);
  store.read("its own UB buffer", scratch, staged);
  const Operand filled = store.add(writing("gmWorkspaceAddr", target, span(count, element)).aligned_to(element));
  issue(api, std::move(store), [=](Execution& run) { run.calculate({Op::Fill, value}, run[filled]); });
}

}  // namespace kernscope::workspaces
