// The framework's own view of the chip: the entries of its platform file, by section and key.
#pragma once

#include <string>

#include "tiling/platform/platform_ascendc.h"

namespace kernscope::framework {

// Null for an entry that the file is known not to have.
inline const char* platform_entry(const std::string& section, const std::string& key) {
  using platform::fact;
  static const std::string kName = std::string("Ascend") + fact("chip");
  struct Entry {
    const char *section, *key, *value;
  };
  const Entry of_the_950[] = {
      {"version", "Short_SoC_version", "Ascend950"},
      {"AICoreSpec", "vector_reg_width", "256"},
      {"AICoreSpec", "predicate_reg_width", "32"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_mmad",
       "s8,f162f32,s4,bf162f32,f322f32,h322f32,s32s8s8,f16f16f16,f32f16f16,s32u8u2,f16f16u2,s32s4s4,e4m3e4m3,"
       "e4m3e5m2,e5m2e4m3,e5m2e5m2"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2ub", "f32,s32,f16"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt", "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_out2l1_nd2nz", "hif8,f8,u8,s8,f16,bf16,u16,s16,f32,s32,u32"}};
  for (const Entry& entry : of_the_950) {
    if (platform_ascendc::detail::is_950() && section == entry.section && key == entry.key) return entry.value;
  }
  const Entry entries[] = {
      {"version", "SoC_version", kName.c_str()},
      {"version", "Soc_version", nullptr},
      {"version", "Short_SoC_version", kName.starts_with("Ascend910B") ? "Ascend910B" : "Ascend910_93"},
      {"version", "NpuArch", fact("architecture")},
      {"SoCInfo", "ai_core_cnt", fact("cube_cores")},
      {"SoCInfo", "cube_core_cnt", fact("cube_cores")},
      {"SoCInfo", "vector_core_cnt", fact("vector_cores")},
      {"SoCInfo", "l2_size", fact("l2_bytes")},
      {"SoCInfo", "core_type_list", "CubeCore,VectorCore"},
      {"SoCInfo", "cube_vector_combine", "split"},
      {"AICoreSpec", "cube_freq", fact("cube_megahertz")},
      {"AICoreSpec", "ub_size", fact("UB.capacity")},
      {"AICoreSpec", "ubblock_size", fact("UB.alignment")},
      {"AICoreSpec", "l1_size", fact("L1.capacity")},
      {"AICoreSpec", "l0_a_size", fact("L0A.capacity")},
      {"AICoreSpec", "l0_b_size", fact("L0B.capacity")},
      {"AICoreSpec", "l0_c_size", fact("L0C.capacity")},
      {"AICoreSpec", "bt_size", fact("BT.capacity")},
      {"AICoreSpec", "fb0_size", fact("FB.capacity")},
      {"AICoreMemoryRates", "l2_rate", fact("l2_rate")},
      {"AICoreMemoryRates", "ddr_rate", fact("memory_rate")},
      {"AICoreintrinsicDtypeMap", "Intrinsic_mmad",
       "u32u8u8,s32s8s8,s32u8s8,f16f16f16,f32f16f16,f16f16u2,u8,s8,f162f16,f162f32,f16u2,u8s8,h322f32,f32f32f32,"
       "f322f32"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2out", "f32,s32,f16"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_pre_conv_cast", "f322f16,f322bf16"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_fix_pipe_l0c2ub", nullptr},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_l0c2ub", nullptr},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt", "u8,s8,f16,u16,s16,f32,s32,u32"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_out2l1_nd2nz", "u8,s8,f16,bf16,u16,s16,f32,s32,u32"},
      {"AICoreintrinsicDtypeMap", "Intrinsic_data_move_pad",
       "uint8,int8,uint16,int16,float16,int32,float32,uint32,bfloat16"}};
  for (const auto& entry : entries) {
    if (section == entry.section && key == entry.key) return entry.value;
  }
  unsupported("the platform's entry `%s` of `%s`", key.c_str(), section.c_str());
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
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
    size = platform_ascendc::detail::whole_size(memory);
  }
  void GetLocalMemBw(LocalMemType memory, uint64_t& rate) const {
    platform_ascendc::PlatformAscendC(nullptr).GetCoreMemBw(memory, rate);
  }
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
    const char* entry = kernscope::framework::platform_entry(section, key);
    if (entry) value = entry;
    return entry != nullptr;
  }
  bool GetPlatformResWithLock(const std::string& section, const std::string& key, std::string& value) const {
    return GetPlatformRes(section, key, value);
  }
};

}  // namespace fe

namespace kernscope::framework {
inline fe::PlatFormInfos the_platform;
}
