// The framework's own view of the chip: the entries of its platform file, by section and key.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tiling/platform/platform_ascendc.h"

namespace kernscope::framework {

// None for an entry that the file is known not to have.
inline std::optional<std::string> platform_entry(const std::string& section, const std::string& key) {
  const auto capacity = [](Space space) { return std::to_string(platform::capacity(space)); };
  const std::string name = platform::fact("chip");
  const std::string every_type = "u8,s8,f16,u16,s16,f32,s32,u32";
  static const std::map<std::string, std::map<std::string, std::optional<std::string>>> kEntries = {
      {"version",
       {{"SoC_version", "Ascend" + name},
        {"Short_SoC_version", name.starts_with("910B") ? "Ascend910B" : "Ascend910_93"},
        {"NpuArch", "2201"},
        {"Soc_version", std::nullopt}}},
      {"SoCInfo",
       {{"ai_core_cnt", platform::fact("cube_cores")},
        {"cube_core_cnt", platform::fact("cube_cores")},
        {"vector_core_cnt", platform::fact("vector_cores")},
        {"l2_size", platform::fact("l2_bytes")},
        {"core_type_list", "CubeCore,VectorCore"},
        {"cube_vector_combine", "split"}}},
      {"AICoreSpec",
       {{"cube_freq", platform::fact("cube_megahertz")},
        {"ub_size", capacity(Space::UB)},
        {"l1_size", capacity(Space::L1)},
        {"l0_a_size", capacity(Space::L0A)},
        {"l0_b_size", capacity(Space::L0B)},
        {"l0_c_size", capacity(Space::L0C)},
        {"bt_size", capacity(Space::BT)},
        {"fb0_size", capacity(Space::FB)},
        {"ubblock_size", std::to_string(kBlockBytes)}}},
      {"AICoreMemoryRates", {{"l2_rate", platform::fact("l2_rate")}, {"ddr_rate", platform::fact("memory_rate")}}},
      {"AICoreintrinsicDtypeMap",
       {{"Intrinsic_mmad",
         "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,"
         "f322f32"},
        {"Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"},
        {"Intrinsic_fix_pipe_pre_conv_cast", "f322f16,f322bf16"},
        {"Intrinsic_data_move_l12bt", every_type},
        {"Intrinsic_data_move_out2l1_nd2nz", "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
        {"Intrinsic_data_move_pad", "uint8,int8,uint16,int16,float16,int32,float32,uint32,bfloat16"},
        {"Intrinsic_data_move_l0c2ub", std::nullopt},
        {"Intrinsic_fix_pipe_l0c2ub", std::nullopt}}}};
  if (!kEntries.contains(section) || !kEntries.at(section).contains(key))
    unsupported("the platform's entry `%s` of `%s`", key.c_str(), section.c_str());
  return kEntries.at(section).at(key);
}

}  // namespace kernscope::framework

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

class PlatFormInfos {
 public:
  uint32_t GetCoreNum() const { return GetCoreNumByType("AIV"); }
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& type) const {
    using enum kernscope::CoreKind;
    return kernscope::platform::cores(type == "VectorCore" || type == "AIV" ? Vector : Cube);
  }
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const { size = platform_ascendc::whole_size(memory); }
  void GetLocalMemBw(LocalMemType memory, uint64_t& rate) const {
    platform_ascendc::PlatformAscendC(nullptr).GetCoreMemBw(memory, rate);
  }
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    const std::optional<std::string> entry = kernscope::framework::platform_entry(section, key);
    if (entry) value = *entry;
    return entry.has_value();
  }
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

}  // namespace fe

namespace kernscope::framework {
inline fe::PlatFormInfos the_platform;
}
