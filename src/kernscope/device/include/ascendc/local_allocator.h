// LocalMemAllocator: buffers with no queue, no flags and no lifetime.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
 public:
  uint32_t GetCurAddr() const { return arena_.next; }

  template <TPosition pos, class DataType>
  LocalTensor<DataType> Alloc(uint32_t tileSize, kernscope::Where where = {}) {
    static_assert(GetPhyType(pos) == hard, "the position is not in this allocator's memory");
    const uint64_t bytes = kernscope::bytes_of<DataType>(tileSize);
    LocalTensor<DataType> tensor(kernscope::carve("Alloc", arena_, kernscope::space_of(hard), bytes, where), pos);
    tensor.SetSize(tileSize);
    return tensor;
  }
  template <TPosition pos, class DataType, uint32_t tileSize>
  LocalTensor<DataType> Alloc(kernscope::Where where = {}) {
    return Alloc<pos, DataType>(tileSize, where);
  }
  template <class DataType>
  LocalTensor<DataType> Alloc(uint32_t tileSize, kernscope::Where where = {}) {
    return Alloc<kPosition, DataType>(tileSize, where);
  }
  template <class DataType, uint32_t tileSize>
  LocalTensor<DataType> Alloc(kernscope::Where where = {}) {
    return Alloc<DataType>(tileSize, where);
  }

 private:
  static constexpr TPosition kPositions[8] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                              TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
  static constexpr TPosition kPosition = kPositions[static_cast<int>(hard)];
  kernscope::Arena arena_;
};

}  // namespace AscendC
