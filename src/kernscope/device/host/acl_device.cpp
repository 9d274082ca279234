// What a program can ask about the device.
#include "abi/core.h"
#include "abi/ffts.h"
#include "host/contexts.h"
#include "machine/system.h"

using namespace kernscope;

static_assert(is_global(kFftsAddress));

aclError aclrtGetDeviceCount(uint32_t* count) { return give<uint32_t>(count, System::kDevices); }
aclError aclrtGetRunMode(aclrtRunMode* runMode) { return give(runMode, ACL_HOST); }
const char* aclGetRecentErrMsg() { return "see the kernscope report"; }

const char* aclrtGetSocName() {
  static const std::string name = "Ascend" + chip().name;
  return name.c_str();
}

aclError aclrtGetDeviceInfo(uint32_t deviceId, aclrtDevAttr attr, int64_t* value) {
  if (deviceId >= System::kDevices) return noted(ACL_ERROR_RT_INVALID_DEVICEID);
  switch (attr) {
    case ACL_DEV_ATTR_AICORE_CORE_NUM:
    case ACL_DEV_ATTR_CUBE_CORE_NUM: return give<int64_t>(value, chip().cube_cores);
    case ACL_DEV_ATTR_VECTOR_CORE_NUM: return give<int64_t>(value, chip().vector_cores);
    case ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE: return give<int64_t>(value, capacity_of(Space::UB));
  }
  unsupported("the device attribute %d", attr);
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo infoType, int64_t* value) {
  switch (infoType) {
    case ACL_DEVICE_INFO_AI_CORE_NUM: return aclrtGetDeviceInfo(deviceId, ACL_DEV_ATTR_AICORE_CORE_NUM, value);
    case ACL_DEVICE_INFO_VECTOR_CORE_NUM: return aclrtGetDeviceInfo(deviceId, ACL_DEV_ATTR_VECTOR_CORE_NUM, value);
  }
  unsupported("the device capability %d", infoType);
}

// Cross-core flags need no memory here, so the address is only for passing to `set_ffts_base_addr`.
aclError aclrtGetHardwareSyncAddr(void** addr) { return give(addr, reinterpret_cast<void*>(kFftsAddress)); }

float aclFloat16ToFloat(aclFloat16 value) { return half::from_bits(value); }
aclFloat16 aclFloatToFloat16(float value) { return half(value).bits; }
