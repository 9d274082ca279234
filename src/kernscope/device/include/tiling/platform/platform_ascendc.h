// Platform queries.
#pragma once

#include <cstdlib>

#include "abi/core.h"
#include "abi/platform.h"

namespace fe {
class PlatFormInfos;
}

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_2002 = 2002,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xffff
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_55,
  ASCEND910_95 = ASCEND950,
  ASCEND310 = 9,
  ASCEND910_93 = 12,
  KIRINX90 = 20,
  KIRIN9030,
  RESERVED_VERSION = 99999
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

namespace detail {

inline uint64_t numeric_fact(const char* name) { return strtoull(kernscope::platform::fact(name), nullptr, 10); }

inline bool is_950() { return numeric_fact("architecture") == static_cast<uint32_t>(NpuArch::DAV_3510); }

inline uint64_t whole_size(CoreMemType memory) {
  using enum kernscope::Space;
  constexpr kernscope::Space kSpaceOf[] = {L0A, L0B, L0C, L1, None, UB, None, FB, BT, None};
  if (memory == CoreMemType::L2) return numeric_fact("l2_bytes");
  if (memory == CoreMemType::HBM) return numeric_fact("memory_bytes");
  if (memory >= CoreMemType::RESERVED) kernscope::unsupported("`GetCoreMemSize` of a reserved memory type");
  return kernscope::platform::capacity(kSpaceOf[static_cast<int>(memory)]);
}

}  // namespace detail

class PlatformAscendC {
 public:
  explicit PlatformAscendC(fe::PlatFormInfos*) {}

  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetCoreNumAic() const { return kernscope::platform::cores(kernscope::CoreKind::Cube); }
  uint32_t GetCoreNumAiv() const { return kernscope::platform::cores(kernscope::CoreKind::Vector); }
  uint32_t GetCoreNumVector() const { return 0; }
  uint32_t GetVecRegLen() const { return detail::is_950() ? kernscope::kRepeatBytes : 0; }
  // A3 parts give that of A2.
  SocVersion GetSocVersion() const { return detail::is_950() ? SocVersion::ASCEND950 : SocVersion::ASCEND910B; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(detail::numeric_fact("architecture")); }

  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) return sliceNum;
    return kernscope::divide_up(sliceNum, aivCoreNum / aicCoreNum);
  }
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return 1 << 20; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return 1 << 20; }

  void ReserveLocalMemory(ReservedSize size) { reserved_ = 8192 << static_cast<int>(size); }

  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
    size = detail::whole_size(memType);
    if (!detail::is_950() && (memType == CoreMemType::UB || memType == CoreMemType::L1)) size -= kMessageBytes;
    if (memType == CoreMemType::UB) size -= reserved_;
  }
  // In bytes a cycle. The platform knows it of two memories only.
  void GetCoreMemBw(const CoreMemType& memType, uint64_t& rate) const {
    rate = 0;
    if (memType == CoreMemType::L2) rate = detail::numeric_fact("l2_rate");
    if (memType == CoreMemType::HBM) rate = detail::numeric_fact("memory_rate");
  }

 private:
  static constexpr uint32_t kMessageBytes = 256;  // A2 keeps them for messages between the cores of a mixed kernel

  uint32_t reserved_ = 0;
};

class PlatformAscendCManager {
 public:
  // The chip is the run's, whatever name is given here.
  static PlatformAscendC* GetInstance(const char* /*customSocVersion*/ = nullptr) {
    static PlatformAscendC platform(nullptr);
    return &platform;
  }
};

}  // namespace platform_ascendc
