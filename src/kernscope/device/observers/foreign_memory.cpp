// A launch on one device that uses the memory of another.
#include "machine/launch.h"
#include "machine/system.h"
#include "observers/wording.h"

namespace kernscope {
namespace {

struct ForeignMemory : Observer {
  void on_launch_end(Launch& launch) override {
    if (!launch.task.stream) return;
    const int32_t device = launch.task.stream->device;
    for (const Memory* memory : launch.touched) {
      const int32_t owner = memory->device;
      if (owner == kAnyDevice || owner == device || the_system.devices[device].peers.contains(owner)) continue;
      report_error("out-of-bounds", launch.task.site,
                   text("`%s` runs on device %d, and uses memory of device %d", launch.kernel.name, device, owner),
                   "allocate it after `aclrtSetDevice` for the launch's device, or call `aclrtDeviceEnablePeerAccess`",
                   {{memory->allocated, "allocated here"}});
    }
  }
};

const bool registered = observe_with<ForeignMemory>();

}  // namespace
}  // namespace kernscope
