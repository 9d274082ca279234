// The memory calls of tikicpulib.h.
#include "host/copies.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/host_lock.h"

namespace AscendC {

void* GmAlloc(size_t size) {
  using namespace kernscope;
  const HostLock lock;
  Memory* memory = the_system.memory.allocate(size, true, here("GmAlloc"));
  if (!memory) return nullptr;
  memory->host_visible = true;
  memory->origins.reset(memory->mapped, kDefined);  // tests fill it through `fread`, which no check sees
  return memory->data;
}

void GmFree(void* ptr) {
  const kernscope::HostLock lock;
  if (ptr) kernscope::host_free(kernscope::here("GmFree"), ptr);
}

}  // namespace AscendC
