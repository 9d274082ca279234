#include "kernscope/workspaces.h"

#include "checks/bounds.h"
#include "checks/definedness.h"
#include "checks/race_findings.h"
#include "kernscope/sync.h"
#include "machine/operation.h"
#include "machine/sites.h"

namespace kernscope {
namespace {

// Filling the scratch again with the value that it holds changes nothing, so it needs no flag.
struct LastFill {
  uint64_t address = UINT64_MAX;
  uint64_t bits = 0;
  uint32_t element = 0;
};

void write_repeated(Operation& op, const Access& access, Scalar value) {
  Values values = op.output(access);
  for (uint64_t index = 0; index < values.count(); ++index) {
    memcpy(values.data() + index * values.element(), &value.bits, values.element());
  }
  op.store(access, values);
}

}  // namespace

void use_sync_workspace(const char* api, const Place& flags, uint64_t bytes, bool zeroed) {
  const Site site = here(api);
  Access access{"gmWorkspace", Mode::Write, flags, span(bytes), sizeof(int32_t)};
  if (!check_bounds(site, access) || bytes == 0) return;
  allow_writes_to_race(flags.address, flags.address + bytes);
  if (zeroed) {
    for_each_undefined(*access.memory, access.low, access.high, [&](uint64_t, uint64_t, Origin origin) {
      report_undefined_use(site, traced(origin, site, access), "as its flags, which must start at zero");
    });
  }
  access.memory->origins.fill(access.low, access.high, kDefined);
  if (MemoryListener* listener = access.memory->listener)
    listener->touched(site, flags.viewed_as, true, access.low, access.high);
}

void clobber_scratch(const char* api, const Place& scratch, uint64_t bytes) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& access = op.write("ubWorkspace", scratch, span(bytes));
    if (op.admit()) op.clobber(access);
  });
}

void fill_global(const char* api, const Place& target, const Place& scratch, uint64_t count, uint32_t element,
                 Scalar value) {
  const Region staged = span(std::min<uint64_t>(count, (scratch.end - scratch.begin) / element), element);
  LastFill& last = this_core().local<LastFill>();
  if (last.address != scratch.address || last.bits != value.bits || last.element != element) {
    last = {scratch.address, value.bits, element};
    issue(api, Pipe::V, [=](Operation& op) {
      const Access& access = op.write("its own UB buffer", scratch, staged);
      if (op.admit()) op.clobber(access);
    });
  }
  order_pipes(api, {Pipe::V, Pipe::MTE3});
  issue(api, Pipe::MTE3, [=](Operation& op) {
    op.read("its own UB buffer", scratch, staged);
    const Access& access = op.write("gmWorkspaceAddr", target, span(count, element), element);
    if (op.admit()) write_repeated(op, access, value);
  });
}

}  // namespace kernscope
