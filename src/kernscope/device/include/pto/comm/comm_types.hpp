// PTO: the types of the instructions that reach another device.
#pragma once

#include "pto/common/pto_tile.hpp"

namespace kernscope::tile {

// Stops the run. To an optimiser it returns an unknown value, so that all the code after it is still analysed.
template <class Result>
Result remote(const char* api) {
  const uint64_t unknown = needs_another_device(api);
  if constexpr (std::is_empty_v<Result>) {
    return {};
  } else {
    return Result(unknown);
  }
}

}  // namespace kernscope::tile

namespace pto::comm {

enum class NotifyOp : uint8_t { AtomicAdd, Set };
enum class WaitCmp : uint8_t { EQ, NE, GT, GE, LT, LE };
enum class ReduceOp : uint8_t { Sum, Max, Min };
enum class DmaEngine : uint8_t { SDMA, URMA, RDMA };
enum class CollEngine : uint8_t { AIV, CCU };

template <class Element, class Extents, class Steps, Layout kLayout = Layout::ND>
using GlobalSignal = GlobalTensor<Element, Extents, Steps, kLayout>;
using Signal = GlobalSignal<int32_t, Shape<1, 1, 1, 1, 1>, Stride<1, 1, 1, 1, 1>>;

template <int kRows, int kCols>
struct Signal2D : GlobalSignal<int32_t, Shape<1, 1, 1, kRows, kCols>, Stride<1, 1, 1, DYNAMIC, 1>> {
  Signal2D(int32_t* data, int stride = kCols) : Signal2D::GlobalTensor(data, {}, {stride}) {}
};

template <class Tensor>
struct ParallelGroup {
  using value_type = Tensor;
  Tensor* tensors = nullptr;
  int nranks = 0;
  int rootIdx = -1;

  static constexpr ParallelGroup Create(Tensor* tensors, int size, int root) { return {tensors, size, root}; }
  constexpr int GetRootIdx() const { return rootIdx; }
  constexpr int GetSize() const { return nranks; }
  constexpr Tensor& operator[](int rank) const { return tensors[rank]; }
};

namespace sdma {

inline constexpr uint32_t UB_ALIGN_SIZE = 256;

struct SdmaBaseConfig {
  uint64_t block_bytes;
  uint64_t comm_block_offset;
  uint32_t queue_num;
};

namespace detail {

struct SdmaRuntimeContext {
  uint8_t* postDoneBase = nullptr;
};

inline bool DecodeSdmaEventHandle(uint64_t, uint64_t&, uint32_t&) {
  return kernscope::tile::remote<bool>("DecodeSdmaEventHandle");
}
inline uint8_t* GetPostDoneRecordAddr(uint8_t*, uint32_t) {
  return kernscope::tile::remote<uint8_t*>("GetPostDoneRecordAddr");
}

}  // namespace detail
}  // namespace sdma

struct AsyncSession {
  DmaEngine engine = DmaEngine::SDMA;
  bool valid = false;
  sdma::detail::SdmaRuntimeContext sdmaRuntimeCtx;
};

struct AsyncEvent {
  uint64_t handle = 0;
  DmaEngine engine = DmaEngine::SDMA;

  constexpr bool valid() const { return handle != 0; }
  bool Wait(const AsyncSession&) const { return kernscope::tile::remote<bool>("AsyncEvent::Wait"); }
  bool Test(const AsyncSession&) const { return kernscope::tile::remote<bool>("AsyncEvent::Test"); }
};

}  // namespace pto::comm
