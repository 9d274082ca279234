// Devices, contexts, streams and events. A launch has ended when its call returns, so there is never anything to wait
// for; what can go wrong is the life of a handle.
#include <unistd.h>

#include <climits>
#include <map>

#include "acl/acl.h"
#include "checks/wording.h"
#include "kernscope/core.h"
#include "machine/findings.h"
#include "machine/host_lock.h"
#include "machine/settings.h"

namespace kernscope {
namespace {

constexpr uint32_t kDevices = 8;

thread_local int32_t current_device = 0;
std::map<uintptr_t, Site>& destroyed = *new std::map<uintptr_t, Site>;
uintptr_t last_handle = 0x1000;

template <class T>
aclError give(T* out, T value) {
  if (out) *out = value;
  return out ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclError create(void** handle) {
  const HostLock lock;
  return give(handle, reinterpret_cast<void*>(last_handle += 16));
}

aclError use(const char* api, void* handle, const char* kind = "use-after-free") {
  const HostLock lock;
  const auto found = destroyed.find(reinterpret_cast<uintptr_t>(handle));
  if (found == destroyed.end()) return ACL_SUCCESS;
  const Site site = here(api);
  report({kind, Severity::Error, site}, [&](Finding& finding) {
    finding.message = actor(site) + " is given a handle that was destroyed";
    finding.spots = {{site, ""}, {found->second, "destroyed here"}};
    finding.help = "destroy it once, after its last use";
  });
  return ACL_ERROR_INVALID_PARAM;
}

aclError destroy(const char* api, void* handle) {
  const HostLock lock;
  if (!handle || use(api, handle, "bad-free")) return ACL_ERROR_INVALID_PARAM;
  destroyed[reinterpret_cast<uintptr_t>(handle)] = here(api);
  return ACL_SUCCESS;
}

aclError known_device(int32_t id) {
  return static_cast<uint32_t>(id) < kDevices ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

}  // namespace
}  // namespace kernscope

using namespace kernscope;

aclError aclInit(const char* configPath) {
  if (!configPath || !*configPath) return ACL_SUCCESS;
  const HostLock lock;
  char folder[PATH_MAX] = "";
  send_record("config",
              Json().string("path", configPath).string("folder", getcwd(folder, sizeof folder) ? folder : ""));
  return ACL_SUCCESS;
}

aclError aclFinalize() { return ACL_SUCCESS; }
aclError aclrtSetDevice(int32_t deviceId) { return known_device(current_device = deviceId); }
aclError aclrtResetDevice(int32_t deviceId) { return known_device(deviceId); }
aclError aclrtGetDevice(int32_t* deviceId) { return give(deviceId, current_device); }
aclError aclrtGetDeviceCount(uint32_t* count) { return give(count, kDevices); }
aclError aclrtGetRunMode(aclrtRunMode* runMode) { return give(runMode, ACL_HOST); }
const char* aclGetRecentErrMsg() { return "see the kernscope report"; }

const char* aclrtGetSocName() {
  static const std::string name = "Ascend" + settings().chip;
  return name.c_str();
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return aclrtSetDevice(deviceId) ?: create(context);
}
aclError aclrtSetCurrentContext(aclrtContext context) { return use("aclrtSetCurrentContext", context); }
aclError aclrtDestroyContext(aclrtContext context) { return destroy("aclrtDestroyContext", context); }
aclError aclrtCreateStream(aclrtStream* stream) { return create(stream); }
aclError aclrtDestroyStream(aclrtStream stream) { return destroy("aclrtDestroyStream", stream); }
aclError aclrtSynchronizeStream(aclrtStream stream) { return use("aclrtSynchronizeStream", stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) { return aclrtSynchronizeStream(stream); }
aclError aclrtSynchronizeDevice() { return ACL_SUCCESS; }
aclError aclrtCreateEvent(aclrtEvent* event) { return create(event); }
aclError aclrtDestroyEvent(aclrtEvent event) { return destroy("aclrtDestroyEvent", event); }
aclError aclrtSynchronizeEvent(aclrtEvent event) { return use("aclrtSynchronizeEvent", event); }

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return use("aclrtRecordEvent", event) ?: use("aclrtRecordEvent", stream);
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return use("aclrtStreamWaitEvent", stream) ?: use("aclrtStreamWaitEvent", event);
}

float aclFloat16ToFloat(aclFloat16 value) { return half::from_bits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }
