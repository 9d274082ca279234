// A framework's caching allocator. Each tensor has an allocation of its own here, and so its own bounds.
#include "abi/tensors.h"
#include "host/contexts.h"
#include "host/page_locked.h"
#include "machine/accessing.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/host_lock.h"

namespace kernscope::tensors {
namespace {

struct Block {
  Memory* memory;
  Stream* stream;
  bool shared = false;
  Site released = 0;
};

// Never destroyed: tensors are released while the program exits.
std::map<void*, Block>& live = *new std::map<void*, Block>;
std::map<Stream*, std::vector<Block>>& kept = *new std::map<Stream*, std::vector<Block>>;

// The next owner's work is ordered only after that of the block's own stream.
void reuse(const Block& block) {
  Memory& memory = *block.memory;
  if (!block.shared) {
    const Task task = block.stream->add_task(block.released);
    notify(&Observer::on_host_access, Touch{task.site, Mode::Write, memory, 0, memory.size, {}, nullptr, &task});
  }
  the_system.memory.release(memory, block.released);
}

}  // namespace

void* allocate(uint64_t bytes, aclrtStream handle) {
  const HostLock lock;
  const Site site = here("empty");
  aclError error = ACL_SUCCESS;
  Stream* stream = stream_of(site, handle, error);
  if (!stream) return nullptr;
  for (const Block& block : std::exchange(kept[stream], {})) reuse(block);
  Memory* memory = the_system.memory.allocate(bytes, true, site);
  if (!memory) return nullptr;
  memory->device = stream->device;
  memory->pooled = true;
  live[memory->data] = {memory, stream};
  return memory->data;
}

void release(void* pointer) {
  const HostLock lock;
  const Site site = here("del");
  Block block = live.extract(pointer).mapped();
  block.released = site;
  if (!block.memory->freed) kept[block.stream].push_back(block);
}

void share_among_streams(void* pointer) {
  const HostLock lock;
  if (live.contains(pointer)) live[pointer].shared = true;
}

const int32_t* device_of(const void* pointer) {
  const HostLock lock;
  const Memory* memory = the_system.memory.near(reinterpret_cast<uint64_t>(pointer));
  return memory && !memory->freed ? &memory->device : nullptr;
}

void* allocate_pinned(uint64_t bytes) {
  const HostLock lock;
  Memory* buffer = page_locked.allocate(bytes, here("pin_memory"));
  if (!buffer) return nullptr;
  buffer->pooled = true;
  return buffer->data;
}

void release_pinned(void* block) {
  const HostLock lock;
  page_locked.release(block, 0);
}

bool is_pinned(const void* pointer) {
  const HostLock lock;
  return page_locked.find(pointer);
}

}  // namespace kernscope::tensors
