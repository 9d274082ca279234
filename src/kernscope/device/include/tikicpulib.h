// The vendor's CPU debugging interface, which operators' unit tests use.
#pragma once

#include "abi/launch.h"
#include "kernel_operator.h"

enum class KernelMode { MIX_MODE, AIC_MODE, AIV_MODE, MIX_AIC_1_1 };

namespace AscendC {

// GM that the host reads and writes directly.
void* GmAlloc(size_t size);
void GmFree(void* ptr);
// A kernel's own source decides its cores, as on a device.
inline void SetKernelMode(KernelMode) {}

}  // namespace AscendC

namespace kernscope {

// The tests' workspace argument is the user's part alone, and may be tiny.
struct CpuLaunch {
  explicit CpuLaunch(int64_t blocks) {
    provide_workspace(nullptr);
    configure_blocks(blocks);
  }
  ~CpuLaunch() { withdraw_workspace(); }
};

}  // namespace kernscope

#define ICPU_RUN_KF(kernel, blocks, ...) (::kernscope::CpuLaunch(blocks), void(kernel(__VA_ARGS__)))
#define ICPU_SET_TILING_KEY(key) ::kernscope::set_tiling_key(key)
