// What the operator libraries ask of a context about the chip.
#pragma once

#include "framework/operator_log.h"

namespace Ops::Base {

uint32_t GetAivCoreNum(const auto* context) { return context->GetPlatformInfo()->GetCoreNumByType("AIV"); }
uint32_t GetAicCoreNum(const auto* context) { return context->GetPlatformInfo()->GetCoreNumByType("AIC"); }
uint32_t GetUbSize(const auto* context) {
  uint64_t size = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreMemSize(platform_ascendc::CoreMemType::UB, size);
  return size;
}
uint32_t GetWorkspaceSize(const auto*) { return kernscope::kSystemWorkspaceBytes; }
// The library gives these for every chip.
uint32_t GetUbBlockSize(const auto*) { return kernscope::kBlockBytes; }
uint32_t GetVRegSize(const auto*) { return kernscope::kRepeatBytes; }
uint32_t GetCacheLineSize(const auto*) { return 256; }
uint32_t GetSectorCacheLineSize(const auto*) { return 128; }
uint32_t GetNddmaDcacheSize(const auto*) { return 8 << 10; }
uint32_t GetSimtMaxThreadNum(const auto*) { return 2048; }
uint32_t GetSimtMaxDCacheSize(const auto*) { return 128 << 10; }

}  // namespace Ops::Base
