#include "abi/buffers.h"
#include "abi/sync.h"
#include "machine/core.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/text.h"

namespace kernscope {
namespace {

// Of the latest TPipe at that address.
uint32_t number_of(const BufferOwners& owners, const void* tpipe) {
  uint32_t number = owners.tpipes.size();
  while (number && owners.tpipes[number - 1].address != tpipe) --number;
  return number;
}

// Its memory holds anything by now, so the run cannot go on.
void require_alive(const BufferOwners& owners, uint32_t number, const char* message) {
  if (number == 0 || number > owners.tpipes.size()) return;
  const BufferOwners::TPipe& tpipe = owners.tpipes[number - 1];
  if (!tpipe.destructed) return;
  stop_run(report_error("use-after-free", here(""), message,
                        "declare the `TPipe` in the kernel's own body, so that it outlives all that uses it",
                        {{tpipe.destructed, "it goes out of scope here"}, {tpipe.made, "it is made here"}}));
}

}  // namespace

bool begin_tpipe(const void* tpipe) {
  BufferOwners& owners = this_core().owners;
  const Site site = here("TPipe");
  const uint32_t known = number_of(owners, tpipe);
  if (!known || owners.tpipes[known - 1].destructed) owners.tpipes.push_back({tpipe, site});
  if (owners.in_use && owners.in_use != tpipe) {
    report_error("bad-argument", site, "a second `TPipe` is made, and both hand out the same memory and event ids",
                 "pass the first one on, or call its `Destroy` before this line",
                 {{owners.tpipes[number_of(owners, owners.in_use) - 1].made, "this one is still in use"}});
    return false;
  }
  owners.in_use = tpipe;
  return true;
}

void destroy_tpipe(const void* tpipe) {
  BufferOwners& owners = this_core().owners;
  if (owners.in_use == tpipe) owners.in_use = nullptr;
}

void destruct_tpipe(const void* tpipe) {
  if (on_host()) return;
  BufferOwners& owners = this_core().owners;
  if (const uint32_t number = number_of(owners, tpipe)) owners.tpipes[number - 1].destructed = here("TPipe");
}

uint32_t live_tpipe(const void* tpipe) {
  const BufferOwners& owners = this_core().owners;
  const uint32_t number = number_of(owners, tpipe);
  require_alive(owners, number, "a `TPipe` is used after its destructor has run");
  return number;
}

void require_tpipe_of_buffer(uint32_t number) {
  require_alive(this_core().owners, number, "a `TBuf` is used after the end of its `TPipe`, which holds its address");
}

void take_records(const void* owner, uint32_t count, uint32_t most, bool is_pool) {
  const uint32_t taken = this_core().owners.records[owner] += count;
  if (taken <= most) return;
  stop_run(report_error("bad-argument", here("InitBuffer"),
                        text("`InitBuffer` makes more than %u buffers, which is all that its `%s` has records for",
                             most, is_pool ? "TBufPool" : "TPipe"),
                        is_pool ? "raise `bufIDSize`, the pool's second template argument"
                                : "use fewer buffers: each `TBuf` counts, and so does each buffer of a queue"));
}

void release_event_ids() {
  Pipes& pipes = this_core().pipes;
  for (int source = 0; source < kPipes; ++source) {
    for (int target = 0; target < kPipes; ++target)
      pipes.taken_ids({static_cast<Pipe>(source), static_cast<Pipe>(target)}) = 0;
  }
}

}  // namespace kernscope
