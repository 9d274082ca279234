// All that the process has of the virtual NPU: System > Device > Stream > Launch > Core.
#pragma once

#include <list>
#include <set>

#include "machine/core.h"
#include "machine/global_memory.h"
#include "machine/streams.h"

namespace kernscope {

struct Launch;

struct Device {
  std::list<Stream> streams;  // destroyed ones too, since their tasks may still be in flight
  std::set<int32_t> peers;    // whose memory it may use
};

struct System {
  static constexpr int32_t kDevices = 8;

  Core& core(CoreKind kind, uint32_t index);

  Device devices[kDevices];
  GlobalMemory memory;
  std::map<uint64_t, Memory*> constant_tables;  // by their address on the host
  Launch* launch = nullptr;                     // null between launches

 private:
  // Launches run one at a time, so one set of cores serves every device.
  std::map<uint32_t, Core> cores_;
};

// Never destroyed: the program may use it while it exits.
extern System& the_system;

// "aiv3" for a core's id.
std::string core_name(uint32_t id);

}  // namespace kernscope
