// One kernel launch, from the host's call to the end of its last block.
#pragma once

#include <vector>

#include "checks/flags.h"
#include "checks/host_pointers.h"
#include "kernscope/launch.h"
#include "machine/core.h"

namespace kernscope {

struct Launch {
  Kernel kernel;
  uint32_t blocks;
  Site site;
  KernelBody bodies[2];  // by kind of core
  void* const* arguments;
  std::vector<Core*> cores;
  void (*at_end)() = nullptr;         // set by the first call that prints
  std::vector<Memory*> touched = {};  // all that has a history
  HostPointers host_pointers = {};
  Flags flags = {};

  uint32_t per_block(CoreKind kind) const { return kind == CoreKind::Cube ? kernel.cube_cores : kernel.vector_cores; }
  bool mixed() const { return kernel.cube_cores && kernel.vector_cores; }
};

// Where host pointers that are passed to a kernel are made to point; see as_device_sees.
inline constexpr uint64_t kHostShadow = kDeviceEnd;
inline constexpr uint64_t kHostShadowBytes = 1ul << 40;
// "address 0x0" or "the host's memory", for an address that is not the device's.
std::string stray_address_text(uint64_t address);

// Whether this host thread has given a block count, and the kernel has yet to start.
bool is_starting_kernel();

// Null between launches.
extern Launch* active_launch;

// "aiv3" for a core's id.
std::string core_name(uint32_t id);

}  // namespace kernscope
