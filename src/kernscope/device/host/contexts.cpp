// Initialisation, devices and contexts.
#include "host/contexts.h"

#include <unistd.h>

#include <climits>
#include <memory>

#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/host_lock.h"

namespace kernscope {
namespace {

template <class Kind>
std::map<void*, std::unique_ptr<Kind>>& handles = *new std::map<void*, std::unique_ptr<Kind>>;

struct DefaultContext {
  Context* context = nullptr;
  int references = 0;  // calls of `aclrtSetDevice` that no reset has matched
};

struct HostThread {
  Context* context = nullptr;
  aclError last_error = ACL_SUCCESS;
};

DefaultContext default_contexts[System::kDevices];
bool initialised = false;
thread_local HostThread this_thread;

bool is_device_id(int64_t id) { return id >= 0 && id < System::kDevices; }

Context* current_context() {
  Context* context = this_thread.context;
  return context && !context->destroyed ? context : nullptr;
}

Context& new_context(int32_t device) {
  auto& context = new_handle<Context>();
  context.device = device;
  context.default_stream = &the_system.devices[device].streams.emplace_back(device, 0);
  return context;
}

void set_device(int32_t device) {
  DefaultContext& shared = default_contexts[device];
  if (shared.references++ == 0) shared.context = &new_context(device);
  this_thread.context = shared.context;
}

aclError reset_device(const char* api, int32_t device, bool force) {
  const HostLock lock;
  if (!is_device_id(device)) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
  DefaultContext& shared = default_contexts[device];
  if (shared.references == 0) return ACL_SUCCESS;
  shared.references = force ? 0 : shared.references - 1;
  if (shared.references > 0) return ACL_SUCCESS;
  wait_for_device(device);
  shared.context->destroyed = here(api);
  return ACL_SUCCESS;
}

}  // namespace

aclError noted(aclError error) {
  if (error != ACL_SUCCESS) this_thread.last_error = error;
  return error;
}

template <class Kind>
Kind& new_handle() {
  auto made = std::make_unique<Kind>();
  void* const handle = made.get();
  return *(handles<Kind>[handle] = std::move(made));
}

template <class Kind>
Kind* live_handle(Site site, void* handle, const char* finding) {
  const auto found = handles<Kind>.find(handle);
  if (found == handles<Kind>.end()) {
    report_error("bad-argument", site, actor(site) + " is given a handle that was never created",
                 "check that it is set, and that the call which creates it has succeeded");
    return nullptr;
  }
  if (!found->second->destroyed) return found->second.get();
  report_error(finding, site, actor(site) + " is given a handle that was destroyed",
               "destroy it once, after its last use", {{found->second->destroyed, "destroyed here"}});
  return nullptr;
}

template StreamHandle& new_handle();
template EventHandle& new_handle();
template StreamHandle* live_handle(Site, void*, const char*);
template EventHandle* live_handle(Site, void*, const char*);

Context& require_context(Site site, aclError& error) {
  if (Context* context = current_context()) return *context;
  std::vector<Spot> ended;
  if (this_thread.context) ended.push_back({this_thread.context->destroyed, "its context ends here"});
  report_error("bad-argument", site, actor(site) + " is called on a thread that has no device, and fails with 107002",
               "call `aclrtSetDevice` or `aclrtSetCurrentContext` first, in each thread", ended);
  error = noted(ACL_ERROR_RT_CONTEXT_NULL);
  set_device(0);
  return *this_thread.context;
}

void wait_for_device(int32_t device) {
  for (const Stream& stream : the_system.devices[device].streams) Stream::host_waits_for(stream.clock());
}

}  // namespace kernscope

using namespace kernscope;

aclError aclInit(const char* configPath) {
  const HostLock lock;
  if (std::exchange(initialised, true)) return noted(ACL_ERROR_REPEAT_INITIALIZE);
  if (!configPath || !*configPath) return ACL_SUCCESS;
  char folder[PATH_MAX] = "";
  send_record("config",
              Json().string("path", configPath).string("folder", getcwd(folder, sizeof folder) ? folder : ""));
  return ACL_SUCCESS;
}

aclError aclFinalize() {
  initialised = false;
  return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId) {
  const HostLock lock;
  if (!is_device_id(deviceId)) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
  set_device(deviceId);
  return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId) { return reset_device("aclrtResetDevice", deviceId, false); }
aclError aclrtResetDeviceForce(int32_t deviceId) { return reset_device("aclrtResetDeviceForce", deviceId, true); }

// These two are how a program asks whether it has a device, so lacking one is no finding.
aclError aclrtGetDevice(int32_t* deviceId) {
  return current_context() ? give(deviceId, current_context()->device) : noted(ACL_ERROR_RT_CONTEXT_NULL);
}
aclError aclrtGetCurrentContext(aclrtContext* context) {
  return current_context() ? give<void*>(context, current_context()) : noted(ACL_ERROR_RT_CONTEXT_NULL);
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  const HostLock lock;
  if (!is_device_id(deviceId)) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
  this_thread.context = &new_context(deviceId);
  return give<void*>(context, this_thread.context);
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  const HostLock lock;
  auto* live = live_handle<Context>(here("aclrtSetCurrentContext"), context);
  if (!live) return noted(ACL_ERROR_INVALID_PARAM);
  this_thread.context = live;
  return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context) {
  const HostLock lock;
  const Site site = here("aclrtDestroyContext");
  auto* live = live_handle<Context>(site, context, "bad-free");
  if (!live) return noted(ACL_ERROR_INVALID_PARAM);
  Stream::host_waits_for(live->default_stream->clock());
  live->destroyed = site;
  return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice() {
  const HostLock lock;
  aclError error = ACL_SUCCESS;
  wait_for_device(require_context(here("aclrtSynchronizeDevice"), error).device);
  return error;
}
aclError aclrtSynchronizeDeviceWithTimeout(int32_t) { return aclrtSynchronizeDevice(); }

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t) {
  const HostLock lock;
  if (!is_device_id(peerDeviceId)) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
  aclError error = ACL_SUCCESS;
  the_system.devices[require_context(here("aclrtDeviceEnablePeerAccess"), error).device].peers.insert(peerDeviceId);
  return error;
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel) { return this_thread.last_error; }
aclError aclrtGetLastError(aclrtLastErrLevel) { return std::exchange(this_thread.last_error, ACL_SUCCESS); }
