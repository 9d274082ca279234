#include "atvoss/elewise/elewise_tiling.h"
#include "math/shift/op_kernel/arch35/shift_plan.h"
#include "op_host/tiling_base_util.h"

static ge::graphStatus Tile(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  uint64_t bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  std::string name;
  context->GetPlatformInfo()->GetPlatformRes("version", "Short_SoC_version", name);
  const int32_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
  const int32_t perCore = Ops::Base::ElewiseBaseTiling().PerCore(total, chip.GetCoreNumAiv());
  *context->GetTilingData<ShiftPlan>() = {
      total,
      perCore,
      {int32_t(bytes), int32_t(chip.GetVecRegLen()), int32_t(chip.GetCurNpuArch()), name == "Ascend950",
       chip.GetSocVersion() == platform_ascendc::SocVersion::ASCEND950, Ops::Base::IsRegbaseSocVersion(context)}};
  uint32_t* space = context->GetTilingData<ShiftPlan>()->selecting;
  uint32_t most = 0;
  const AscendC::TopKConfig config{AscendC::TopKAlgo::RADIX_SELECT, AscendC::TopKOrder::UNSET, true};
  AscendC::GetTopKMaxMinTmpSize(256, 2, 10, false, false, AscendC::TOPK_NORMAL, true, ge::DT_FLOAT, config, most, space[0]);
  AscendC::GetTopKMaxMinTmpSize(32, 2, 10, false, false, AscendC::TOPK_NSMALL, true, ge::DT_UINT64, config, most, space[1]);
  return context->SetBlockDim((total + perCore - 1) / perCore);
}

IMPL_OP_OPTILING(Shift).Tiling(Tile);
