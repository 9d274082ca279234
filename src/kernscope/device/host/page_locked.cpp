#include "host/page_locked.h"

#include <cstdlib>

#include "machine/accessing.h"
#include "support/host_lock.h"

namespace kernscope {

PageLockedMemory& page_locked = *new PageLockedMemory;

Memory* PageLockedMemory::allocate(uint64_t bytes, Site site) {
  void* data = calloc(bytes, 1);
  if (!data) return nullptr;
  Memory& buffer = buffers_[data];
  buffer.data = static_cast<std::byte*>(data);
  buffer.size = buffer.padded = buffer.mapped = bytes;
  buffer.allocated = site;
  return &buffer;
}

bool PageLockedMemory::release(void* pointer, Site site) {
  const auto buffer = buffers_.find(pointer);
  if (buffer == buffers_.end()) return false;
  notify(&Observer::on_free, site, buffer->second);
  buffers_.erase(buffer);
  free(pointer);
  return true;
}

Memory* PageLockedMemory::find(const void* pointer) {
  const auto after = buffers_.upper_bound(pointer);
  if (after == buffers_.begin()) return nullptr;
  Memory& buffer = std::prev(after)->second;
  return pointer < buffer.data + buffer.size ? &buffer : nullptr;
}

void PageLockedMemory::used_by(const Task& copy) {
  copies_[copy.stream] = copy.number;
  may_be_in_use_ = true;
}

void PageLockedMemory::check_host_access(const void* pointer, uint64_t bytes, bool writes) {
  const HostLock lock;
  std::erase_if(copies_, [](const auto& copy) { return copy.first->host_has_awaited(copy.second); });
  may_be_in_use_ = !copies_.empty();
  Memory* buffer = find(pointer);
  if (!buffer) return;
  const uint64_t offset = static_cast<const std::byte*>(pointer) - buffer->data;
  const Task host;
  notify(&Observer::on_host_access,
         Touch{0, writes ? Mode::Write : Mode::Read, *buffer, offset, offset + bytes, {}, nullptr, &host});
}

}  // namespace kernscope
