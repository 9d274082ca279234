// Allocating, copying and freeing. The plain calls wait for no stream.
#include <algorithm>
#include <optional>

#include "host/contexts.h"
#include "host/copies.h"
#include "host/page_locked.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/host_lock.h"
#include "support/text.h"

namespace kernscope {
namespace {

aclError status(bool done) { return done ? ACL_SUCCESS : noted(ACL_ERROR_INVALID_PARAM); }

bool on_device(const void* pointer) { return is_device(reinterpret_cast<uint64_t>(pointer)); }

aclError allocate(const char* api, void** pointer, size_t size, bool padded, int32_t device = kAnyDevice) {
  const HostLock lock;
  if (!pointer || size == 0) return status(false);
  const Site site = here(api);
  aclError error = ACL_SUCCESS;
  const int32_t current = require_context(site, error).device;
  Memory* memory = the_system.memory.allocate(size, padded, site);
  *pointer = memory ? memory->data : nullptr;
  if (!memory) return noted(ACL_ERROR_RT_MEMORY_ALLOCATION);
  memory->device = device == kAnyDevice ? current : device;
  return error;
}

aclError free_host(const char* api, void* pointer) {
  const HostLock lock;
  const Site site = here(api);
  if (!pointer || page_locked.release(pointer, site)) return status(pointer);
  report_error("bad-free", site, actor(site) + " is given a pointer that is not a live `aclrtMallocHost` allocation",
               "free each pointer that `aclrtMallocHost` returned, once; device memory goes to `aclrtFree`");
  return status(false);
}

bool usable(const char* api, const void* to, const void* from, size_t most, size_t count) {
  if (count && (!to || !from)) bad_argument(api, "it is given a null pointer");
  if (count > most) {
    bad_argument(api, "the count is %s, but the destination is said to hold %zu", bytes_text(count).c_str(), most);
  }
  return count == 0 || (to && from && count <= most);
}

bool is_pageable(const void* pointer) { return !on_device(pointer) && !page_locked.find(pointer); }

// With pageable memory, an asynchronous call waits for its stream and then does the work itself.
Task task_for(Site site, std::optional<aclrtStream> handle, bool pageable, aclError& error) {
  Stream* stream = handle ? stream_of(site, *handle, error) : nullptr;
  if (stream && !pageable) return stream->add_task(site);
  if (stream) Stream::host_waits_for(stream->clock());
  return {.site = site};
}

// The direction is taken from the addresses, as the vendor's runtime takes it.
aclError copy(const char* api, void* to, size_t most, const void* from, size_t count,
              std::optional<aclrtStream> stream = {}) {
  const HostLock lock;
  const Site site = here(api);
  if (!usable(api, to, from, most, count)) {
    excuse_host_write(site, to, count);
    return status(false);
  }
  if (stream && count && !on_device(to) && !on_device(from)) {
    bad_argument(api, "the runtime has no asynchronous copy from the host to the host; use `memcpy`");
    return noted(ACL_ERROR_RT_FEATURE_NOT_SUPPORT);
  }
  aclError error = ACL_SUCCESS;
  const Task task = task_for(site, stream, is_pageable(to) || is_pageable(from), error);
  return status(host_copy(task, to, from, count)) ?: error;
}

// What the vendor's runtime refuses in a two-dimensional copy, if anything.
const char* mistake_in(const void* to, const void* from, const PitchedRows& rows, bool asynchronous) {
  constexpr uint64_t kMostWidth = 5'000'000;
  constexpr uint64_t kMostHeight = 5 << 20;
  if (!to || !from) return "it is given a null pointer";
  if (rows.width > std::min(rows.to_pitch, rows.from_pitch)) return "`width` is more than a pitch";
  if (rows.width > kMostWidth) return "`width` is more than 5,000,000 bytes";
  if (rows.height > kMostHeight) return "`height` is more than 5,242,880 rows";
  if (std::max(rows.to_pitch, rows.from_pitch) > INT64_MAX / rows.height) return "a pitch is negative, or far too long";
  if (!on_device(to) && !on_device(from)) return "it does not copy from the host to the host";
  if (!asynchronous && on_device(to) && on_device(from)) return "only `aclrtMemcpy2dAsync` copies within the device";
  return nullptr;
}

aclError copy_rows(const char* api, void* to, const void* from, const PitchedRows& rows,
                   std::optional<aclrtStream> stream = {}) {
  const HostLock lock;
  if (rows.width == 0 || rows.height == 0) return ACL_SUCCESS;
  const Site site = here(api);
  if (const char* mistake = mistake_in(to, from, rows, stream.has_value())) {
    bad_argument(api, "%s", mistake);
    excuse_host_write(site, to, rows.to_pitch * rows.height);
    return status(false);
  }
  aclError error = ACL_SUCCESS;
  const Task task = task_for(site, stream, is_pageable(to) || is_pageable(from), error);
  return status(host_copy_rows(task, to, from, rows)) ?: error;
}

aclError fill(const char* api, void* to, size_t most, int value, size_t count, std::optional<aclrtStream> stream = {}) {
  const HostLock lock;
  if (!usable(api, to, to, most, count)) return status(false);
  aclError error = ACL_SUCCESS;
  const Task task = task_for(here(api), stream, is_pageable(to), error);
  return status(host_fill(task, to, value, count)) ?: error;
}

}  // namespace
}  // namespace kernscope

using namespace kernscope;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy) {
  return allocate("aclrtMalloc", devPtr, size, true);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy) {
  return allocate("aclrtMallocAlign32", devPtr, size, false);
}

aclError aclrtMallocWithCfg(void** devPtr, size_t size, aclrtMemMallocPolicy, aclrtMallocConfig* cfg) {
  int32_t device = kAnyDevice;
  for (size_t index = 0; cfg && index < cfg->numAttrs; ++index) {
    const aclrtMallocAttribute& attribute = cfg->attrs[index];
    if (attribute.attr != ACL_RT_MEM_ATTR_DEVICE_ID) continue;
    if (attribute.value.deviceId >= System::kDevices) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
    device = static_cast<int32_t>(attribute.value.deviceId);
  }
  return allocate("aclrtMallocWithCfg", devPtr, size, false, device);
}

aclError aclrtFree(void* devPtr) {
  const HostLock lock;
  return status(devPtr && host_free(here("aclrtFree"), devPtr));
}

aclError aclrtFreeWithDevSync(void* devPtr) { return aclrtSynchronizeDevice() ?: aclrtFree(devPtr); }

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  const HostLock lock;
  if (!hostPtr || size == 0) return status(false);
  const Memory* buffer = page_locked.allocate(size, here("aclrtMallocHost"));
  *hostPtr = buffer ? buffer->data : nullptr;
  return buffer ? ACL_SUCCESS : noted(ACL_ERROR_RT_MEMORY_ALLOCATION);
}

aclError aclrtFreeHost(void* hostPtr) { return free_host("aclrtFreeHost", hostPtr); }

aclError aclrtFreeHostWithDevSync(void* hostPtr) {
  return aclrtSynchronizeDevice() ?: free_host("aclrtFreeHostWithDevSync", hostPtr);
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind) {
  return copy("aclrtMemcpy", dst, destMax, src, count);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind,
                          aclrtStream stream) {
  return copy("aclrtMemcpyAsync", dst, destMax, src, count, stream);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind) {
  return copy_rows("aclrtMemcpy2d", dst, src, {dpitch, spitch, width, height});
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind, aclrtStream stream) {
  return copy_rows("aclrtMemcpy2dAsync", dst, src, {dpitch, spitch, width, height}, stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return fill("aclrtMemset", devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return fill("aclrtMemsetAsync", devPtr, maxCount, value, count, stream);
}

// L2 is not modelled, so keeping it in step changes nothing.
aclError aclrtCmoAsync(void*, size_t, aclrtCmoType, aclrtStream stream) {
  const HostLock lock;
  aclError error = ACL_SUCCESS;
  stream_of(here("aclrtCmoAsync"), stream, error);
  return error;
}
