// The Matmul object.
#pragma once

#include "abi/matmul.h"
#include "matmul/config.h"
#include "matmul/rounding.h"

namespace kernscope::cube {

template <class Type>
Matrix matrix_of(BlockLoader loader = nullptr, bool double_cache = false) {
  constexpr CubeFormat kForm = Type::format;
  if (kForm != CubeFormat::ND && kForm != CubeFormat::NZ && kForm != CubeFormat::ND_ALIGN &&
      kForm != CubeFormat::VECTOR) {
    unsupported("a Matmul operand in a format other than `ND`, `ND_ALIGN`, `NZ` or `VECTOR`");
  }
  const Format format = kForm == CubeFormat::NZ         ? Format::Strips
                        : kForm == CubeFormat::ND_ALIGN ? Format::AlignedRows
                                                        : Format::Rows;
  return {.type = dtype_of<typename Type::T>,
          .format = format,
          .batching = static_cast<Batching>(Type::layout),
          .home = space_of(Type::pos),
          .one_row = kForm == CubeFormat::VECTOR,
          .cached_twice = double_cache && Type::ibShare,
          .loader = loader};
}

template <AscendC::MatmulCopyIn kCopy>
constexpr BlockLoader loader_of() {
  if (!kCopy) return nullptr;
  return [](const Place& l1, const void* gm, int row, int column, int height, int width, uint64_t info, uint64_t data) {
    kCopy({l1, AscendC::TPosition::A1}, gm, row, column, height, width, info, data);
  };
}

constexpr const MatmulConfig& config_of(const MatmulConfig& config) { return config; }
constexpr const MatmulConfig& config_of(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

template <class A, class B>
constexpr MatmulOptions options_of(const MatmulConfig& config, int triangle) {
  const BatchMode batches = config.doNorm ? config.batchMode : BatchMode::NONE;
  return {.triangle = static_cast<Triangle>(triangle),
          .order = static_cast<int>(config.iterateOrder),
          .partial_output = config.isPartialOutput,
          .outer_product = config.scheduleType == ScheduleType::OUTER_PRODUCT,
          .split_channels = config.isEnableChannelSplit,
          .bias_for_each_batch = config.isBiasBatch,
          .shared_by_vector_cores = A::ibShare && B::ibShare,
          .dual_master = config.enableMixDualMaster,
          .sparse = requires {B::indexPos;
}
, .takes_bias = config.enableSetBias, .unit_flag = config.enUnitFlag,
    .loads_steps = config.doMultiDataLoad || config.doSpecialMDL, .two_columns_of_sums = config.doSpecialMDL,
    .whole_matrix_in_l1 = batches == BatchMode::BATCH_LESS_THAN_L1 || batches == BatchMode::BATCH_LARGE_THAN_L1,
    .whole_batch_in_l1 = batches == BatchMode::BATCH_LESS_THAN_L1
};  // namespace kernscope::cube
}

inline Registration register_matmuls(AscendC::TPipe*) { return {}; }

// Objects, each with its tiling or without.
template <class Object, class... Rest>
Registration register_matmuls(AscendC::TPipe* pipe, Object&& object, Rest&&... rest) {
  if constexpr (requires { object.state; }) {
    [&](auto&& next, auto&&...) {
      if constexpr (!requires { next.state; }) object.Init(next, pipe);
    }(rest..., object);
    Registration all = register_matmuls(pipe, rest...);
    const MatmulState& state = object.state;
    ++all.count;
    all.dual_master |= state.options.dual_master;
    for (const Matrix* operand : {&state.a, &state.b, &state.c, &state.bias})
      all.passes_ub |= operand->home == Space::UB;
    return all;
  } else {
    return register_matmuls(pipe, rest...);
  }
}

}  // namespace kernscope::cube

namespace AscendC {

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
class MatmulImpl {
  using DstT = typename C_TYPE::T;
  static constexpr MatmulConfig kConfig = kernscope::cube::config_of(MM_CFG);

 public:
  using AType = A_TYPE;
  using BType = B_TYPE;
  using CType = C_TYPE;
  using BiasType = BIAS_TYPE;

  void Init(const TCubeTiling* tiling, TPipe* pipe = nullptr) {
    if (MM_CB::DataCopyOutPtr) kernscope::unsupported("a Matmul object's `DataCopyOut` callback");
    if (kConfig.intraBlockPartSum) kernscope::unsupported("a Matmul object with `intraBlockPartSum`");
    TCubeTiling merged;
    if (tiling) kernscope::read_tiling("Init", merged, tiling);
    if constexpr (requires { MM_CFG.cfg; }) {
#define KERNSCOPE_FIELD(name) \
  if (MM_CFG.name != -1) merged.name = MM_CFG.name;
      KERNSCOPE_CUBE_TILING_FIELDS(KERNSCOPE_FIELD)
#undef KERNSCOPE_FIELD
    }
    if (kConfig.doBasicBlock && std::tuple(merged.baseM, merged.baseN, merged.baseK) !=
                                    std::tuple<int, int, int>(kConfig.basicM, kConfig.basicN, kConfig.basicK))
      kernscope::bad_argument("Init", "the tiling's base block differs from that of `GetBasicConfig`");
    state.tiling = merged;
    state.ready = true;
    End();
    if (!pipe) pipe = GetTPipePtr();
    if (!pipe) return kernscope::bad_argument("Init", "a Matmul object needs a `TPipe`");
    kernscope::cube::take_buffers(state, {pipe->arena(TPosition::A1), pipe->arena(TPosition::CO1), pipe->matmul_share});
  }

  void SetOrgShape(int orgM, int orgN, int orgK) { SetOrgShape(orgM, orgN, orgK, orgK); }
  void SetOrgShape(int orgM, int orgN, int orgKa, int orgKb, int orgKc = 0) {
    require("SetOrgShape", kConfig.enableSetOrgShape, "enableSetOrgShape");
    state.tiling.M = orgM;
    state.tiling.N = orgN;
    state.tiling.Ka = orgKa;
    state.tiling.Kb = orgKb;
    state.c_columns = orgKc;
  }
  void SetSingleShape(int singleM, int singleN, int singleK) { SetTail(singleM, singleN, singleK); }
  void SetTail(int tailM = -1, int tailN = -1, int tailK = -1) {
    require("SetTail", kConfig.enableSetTail, "enableSetTail");
    if (tailM != -1) state.tiling.singleCoreM = tailM;
    if (tailN != -1) state.tiling.singleCoreN = tailN;
    if (tailK != -1) state.tiling.singleCoreK = tailK;
  }

  template <template <class> class Tensor>
  void SetTensorA(const Tensor<typename A_TYPE::T>& matrix, bool isTransposeA = false) {
    set_factor("SetTensorA", state.a, matrix.place, isTransposeA, A_TYPE::isTrans);
  }
  template <template <class> class Tensor>
  void SetTensorB(const Tensor<typename B_TYPE::T>& matrix, bool isTransposeB = false) {
    set_factor("SetTensorB", state.b, matrix.place, isTransposeB, B_TYPE::isTrans);
  }
  template <template <class> class Tensor>
  void SetBias(const Tensor<typename BIAS_TYPE::T>& bias) {
    if (!state.tiling.isBias)
      kernscope::bad_argument("SetBias", "the tiling has no bias; call `EnableBias(true)` on the host");
    else if (!kConfig.enableSetBias)
      kernscope::bad_argument("SetBias", "the object's `enableSetBias` rules this call out");
    state.bias.place = bias.place;
  }
  void DisableBias() { state.bias.place = {}; }
  void ClearBias() { DisableBias(); }
  void SetSparseIndex(const GlobalTensor<uint8_t>& indexGlobal) { state.indices = indexGlobal.place; }
  void SetQuantScalar(uint64_t quantScalar) {
    require("SetQuantScalar", kConfig.enableQuantVector, "enableQuantVector");
    state.scaling = kernscope::cube::Scaling::Scalar;
    state.scale = quantScalar;
  }
  void SetQuantVector(const GlobalTensor<uint64_t>& quantTensor) {
    require("SetQuantVector", kConfig.enableQuantVector, "enableQuantVector");
    state.scaling = kernscope::cube::Scaling::Vector;
    state.scales = quantTensor.place;
  }
  void SetHF32(bool enableHF32 = false, int32_t transMode = 0) {
    using kernscope::cube::Hf32;
    state.hf32 = !enableHF32 ? Hf32::Off : transMode ? Hf32::TiesAway : Hf32::TiesToEven;
  }
  void SetUserDefInfo(uint64_t tilingPtr) {
    require("SetUserDefInfo", kConfig.enableSetDefineData, "enableSetDefineData");
    state.user_info = tilingPtr;
  }
  void SetSelfDefineData(uint64_t dataPtr) {
    require("SetSelfDefineData", kConfig.enableSetDefineData, "enableSetDefineData");
    state.user_data = dataPtr;
  }
  void SetBatchNum(int32_t batchA, int32_t batchB) {
    batch_a_ = batchA;
    batch_b_ = batchB;
  }
  void SetSubBlockIdx(uint8_t subBlockIdx) { state.sub_block = subBlockIdx; }
  uint8_t GetSubBlockIdx() const { return state.sub_block; }
  template <class T>
  void SetWorkspace(const GlobalTensor<T>& addr) {
    state.workspace = addr.place;
  }
  void SetWorkspace(const void* addr, int /* size */) {
    state.workspace = kernscope::place_of(reinterpret_cast<uint64_t>(addr), kernscope::Space::GM);
  }
  // Only chips whose cube unit shares a core with the vector unit use it.
  void SetLocalWorkspace(const LocalTensor<uint8_t>&) {}

  template <bool sync = true>
  bool Iterate(bool enPartialSum = false) {
    require("Iterate", kConfig.iterateMode & ITERATE_MODE_NORMAL, "iterateMode");
    return kernscope::cube::iterate(state, sync, enPartialSum, nullptr);
  }
  template <bool sync = true, class T>
  bool Iterate(bool enPartialSum, const LocalTensor<T>& localCmatrix) {
    return kernscope::cube::iterate(state, sync, enPartialSum, &localCmatrix.place);
  }

  template <bool sync = true, template <class> class Tensor>
  void GetTensorC(const Tensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false) {
    require("GetTensorC", kConfig.enableGetTensorC, "enableGetTensorC");
    kernscope::cube::take_tile(state, {c.place, enAtomic, enSequentialWrite});
  }
  template <bool sync = true>
  void GetTensorC(const GlobalTensor<DstT>& gm, const LocalTensor<DstT>& local, uint8_t enAtomic = 0,
                  bool enSequentialWrite = false) {
    GetTensorC(gm, enAtomic, enSequentialWrite);
    kernscope::cube::take_tile(state, {local.place, 0, enSequentialWrite}, true);
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetTensorC(uint8_t /* enAtomic */ = 0, bool /* enSequentialWrite */ = false) {
    return in_gm(kernscope::cube::take_tile(state, {}));
  }
  void AsyncGetTensorC(const LocalTensor<DstT>& c) { GetTensorC(c, 0, true); }
  void WaitGetTensorC() { kernscope::cube::await_matmul("WaitGetTensorC"); }

  template <bool sync = true, template <class> class Tensor>
  void IterateAll(const Tensor<DstT>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool waitIterateAll = false, bool fakeMsg = false) {
    require("IterateAll", kConfig.iterateMode & (ITERATE_MODE_ALL | ITERATE_MODE_NORMAL), "iterateMode");
    if (fakeMsg) return void(state.answers_due += waitIterateAll);
    kernscope::cube::iterate_all(state, {c.place, enAtomic, enSequentialWrite, sync, waitIterateAll});
  }
  void WaitIterateAll() { kernscope::cube::await_answer("WaitIterateAll", state, "waitIterateAll"); }

  // The two forms of this differ only in what their parameters mean, so the core that runs it decides.
  template <bool sync = true, bool waitIterateBatch = false, template <class> class Tensor>
  void IterateBatch(const Tensor<DstT>& c, uint32_t first, uint32_t second, bool enSequentialWrite,
                    uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t matrixStrideC = 0,
                    bool enPartialSum = false, uint8_t enAtomic = 0) {
    require("IterateBatch", kConfig.iterateMode & ITERATE_MODE_BATCH, "iterateMode");
    const bool client = kernscope::identity().kind == kernscope::CoreKind::Vector;
    kernscope::cube::iterate_batches(
        "IterateBatch", state,
        {c.place, client ? enAtomic : static_cast<uint8_t>(second), enSequentialWrite, sync, waitIterateBatch},
        {1,
         client ? first : batch_a_,
         client ? second : batch_b_,
         {matrixStrideA, matrixStrideB, matrixStrideC},
         client ? enPartialSum : first != 0});
  }
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                     uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0, uint32_t matrixStrideC = 0) {
    require("IterateNBatch", kConfig.iterateMode & ITERATE_MODE_N_BATCH, "iterateMode");
    batches_taken_ = 0;
    kernscope::cube::iterate_batches("IterateNBatch", state,
                                     {state.workspace, 0, enSequentialWrite, sync, waitIterateBatch},
                                     {batchLoop, batchA, batchB, {matrixStrideA, matrixStrideB, matrixStrideC}});
  }
  template <bool sync = true>
  GlobalTensor<DstT> GetBatchTensorC(uint32_t batchA, uint32_t batchB, bool /* enSequentialWrite */ = false) {
    return in_gm(kernscope::cube::batch_results(
        state, std::exchange(batches_taken_, batches_taken_ + std::max(batchA, batchB))));
  }
  void WaitIterateBatch() { kernscope::cube::await_answer("WaitIterateBatch", state, "waitIterateBatch"); }

  void End() { state.started = state.taken = 0; }

  kernscope::cube::MatmulState state{
      kernscope::cube::matrix_of<A_TYPE>(kernscope::cube::loader_of<MM_CB::CopyA1Ptr>(), kConfig.enableDoubleCache),
      kernscope::cube::matrix_of<B_TYPE>(kernscope::cube::loader_of<MM_CB::CopyB1Ptr>(), kConfig.enableDoubleCache),
      kernscope::cube::matrix_of<C_TYPE>(), kernscope::cube::matrix_of<BIAS_TYPE>(),
      kernscope::cube::options_of<A_TYPE, B_TYPE>(kConfig, Policy<MM_CFG>::triangle)};

 private:
  // The cube core has no code for the requests that the configuration turns off.
  static void require(const char* api, bool enabled, const char* field) {
    if (!enabled && !kConfig.enableMixDualMaster && kernscope::identity().kind == kernscope::CoreKind::Vector)
      kernscope::bad_argument(api, "the object's `%s` rules this call out", field);
  }

  void set_factor(const char* api, kernscope::cube::Matrix& factor, const kernscope::Place& place, bool transposed,
                  bool allowed) {
    if (transposed && !allowed)
      kernscope::undocumented_use(api, "a transposed matrix needs `ISTRANS` in its `MatmulType`");
    factor.place = place;
    factor.transposed = transposed;
    End();
  }

  static GlobalTensor<DstT> in_gm(const kernscope::Place& place) {
    GlobalTensor<DstT> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<DstT*>(place.address));
    return tensor;
  }

  uint32_t batch_a_ = 1, batch_b_ = 1, batches_taken_ = 0;
};

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>,
          template <const auto&, class...> class Policy = Impl::Detail::MatmulPolicy>
using Matmul = MatmulImpl<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, Policy>;

}  // namespace AscendC

namespace AscendC {
constexpr MatmulConfig ToMatmulConfig(const auto& config) { return kernscope::cube::config_of(config); }
}  // namespace AscendC

namespace matmul = AscendC;

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
  if ASCEND_IS_AIV                               \
    return;                                      \
  ::kernscope::cube::register_matmuls(tpipe, __VA_ARGS__)
#else
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...) \
  if (::kernscope::cube::serve_matmuls(::kernscope::cube::register_matmuls(tpipe, __VA_ARGS__), workspace)) return
#endif
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
