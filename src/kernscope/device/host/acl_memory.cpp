#include <cstdlib>
#include <map>

#include "acl/acl.h"
#include "checks/wording.h"
#include "host/copies.h"
#include "kernscope/core.h"
#include "machine/findings.h"
#include "machine/host_lock.h"

namespace kernscope {
namespace {

struct HostBuffer {
  size_t size;
  Site allocated;
};

std::map<const char*, HostBuffer>& host_buffers = *new std::map<const char*, HostBuffer>;

aclError status(bool done) { return done ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM; }

aclError allocate(const char* api, void** pointer, size_t size, bool padded) {
  const HostLock lock;
  if (!pointer || size == 0) return ACL_ERROR_INVALID_PARAM;
  const Memory* memory = allocate_global(size, padded, here(api));
  *pointer = memory ? memory->data : nullptr;
  return memory ? ACL_SUCCESS : ACL_ERROR_RT_MEMORY_ALLOCATION;
}

bool fits_host_buffer(Site site, const void* pointer, size_t count, Mode mode) {
  const char* start = static_cast<const char*>(pointer);
  const auto after = host_buffers.upper_bound(start);
  if (after == host_buffers.begin()) return true;
  const auto& [base, buffer] = *std::prev(after);
  const size_t offset = start - base;
  if (offset >= buffer.size || count <= buffer.size - offset) return true;
  report({"out-of-bounds", Severity::Error, site}, [&](Finding& finding) {
    const std::string excess = bytes_text(offset + count - buffer.size);
    finding.message = text("%s %s %s past the end of a host buffer", actor(site).c_str(), verb(mode), excess.c_str());
    finding.spots = {{site, ""}, {buffer.allocated, bytes_text(buffer.size) + " are allocated here"}};
    finding.help = text("copy %s less, or allocate at least %zu", excess.c_str(), offset + count);
  });
  return false;
}

bool usable(const char* api, const void* to, const void* from, size_t most, size_t count) {
  if (count && (!to || !from)) bad_argument(api, "it is given a null pointer");
  if (count > most)
    bad_argument(api, "the count is %s, but the destination is said to hold %zu", bytes_text(count).c_str(), most);
  return count == 0 || (to && from && count <= most);
}

// The direction is taken from the addresses, as the vendor's runtime takes it.
aclError copy(const char* api, void* to, size_t most, const void* from, size_t count) {
  const HostLock lock;
  const Site site = here(api);
  const bool sound = usable(api, to, from, most, count) && fits_host_buffer(site, from, count, Mode::Read) &&
                     fits_host_buffer(site, to, count, Mode::Write);
  if (!sound) excuse_host_write(to, count);
  return status(sound && host_copy(site, to, from, count));
}

aclError fill(const char* api, void* to, size_t most, int value, size_t count) {
  const HostLock lock;
  const Site site = here(api);
  return status(usable(api, to, to, most, count) && fits_host_buffer(site, to, count, Mode::Write) &&
                host_fill(site, to, value, count));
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

aclError aclrtFree(void* devPtr) {
  const HostLock lock;
  return status(devPtr && host_free(here("aclrtFree"), devPtr));
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  const HostLock lock;
  if (!hostPtr || size == 0) return ACL_ERROR_INVALID_PARAM;
  if (!(*hostPtr = calloc(size, 1))) return ACL_ERROR_RT_MEMORY_ALLOCATION;
  host_buffers[static_cast<char*>(*hostPtr)] = {size, here("aclrtMallocHost")};
  return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr) {
  const HostLock lock;
  if (!hostPtr) return ACL_ERROR_INVALID_PARAM;
  if (host_buffers.erase(static_cast<char*>(hostPtr))) {
    free(hostPtr);
    return ACL_SUCCESS;
  }
  const Site site = here("aclrtFreeHost");
  report({"bad-free", Severity::Error, site}, [&](Finding& finding) {
    finding.message = "`aclrtFreeHost` is given a pointer that is not a live `aclrtMallocHost` allocation";
    finding.spots = {{site, ""}};
    finding.help = "free each pointer that `aclrtMallocHost` returned, once; device memory goes to `aclrtFree`";
  });
  return ACL_ERROR_INVALID_PARAM;
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind) {
  return copy("aclrtMemcpy", dst, destMax, src, count);
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind, aclrtStream) {
  return copy("aclrtMemcpyAsync", dst, destMax, src, count);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return fill("aclrtMemset", devPtr, maxCount, value, count);
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream) {
  return fill("aclrtMemsetAsync", devPtr, maxCount, value, count);
}
