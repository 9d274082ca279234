// What a host thread's ACL calls refer to: its context, its last error, and the streams and events behind handles.
#pragma once

#include "abi/vendor/acl.h"
#include "machine/streams.h"

namespace kernscope {

struct Handle {
  Site destroyed = 0;
};

struct Context : Handle {
  int32_t device = 0;
  Stream* default_stream = nullptr;
};

struct StreamHandle : Handle {
  Stream* stream = nullptr;
};

struct EventHandle : Handle {
  StreamClock recorded;
  uint64_t tasks_before = 0;  // on its stream, which stands in for a time
  bool is_recorded = false;
};

// Keeps an error for `aclrtGetLastError`, and returns it.
aclError noted(aclError error);

template <class T>
aclError give(T* out, T value) {
  if (!out) return noted(ACL_ERROR_INVALID_PARAM);
  *out = value;
  return ACL_SUCCESS;
}

// The calling thread's. If it has none, that is a finding and `error` is set; it then gets that of device 0, so that
// nothing follows from the one mistake.
Context& require_context(Site site, aclError& error);
// Null stands for the default stream. For a handle that is destroyed or unknown there is a finding and no stream.
Stream* stream_of(Site site, aclrtStream handle, aclError& error);
void wait_for_device(int32_t device);

// Handles are never freed, so a stale one is always recognised.
template <class Kind>
Kind& new_handle();
// Null, after a finding of this kind, if the handle is not a live one.
template <class Kind>
Kind* live_handle(Site site, void* handle, const char* finding = "use-after-free");

}  // namespace kernscope
