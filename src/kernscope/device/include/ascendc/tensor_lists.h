// Lists of tensors, which an operator takes as one dynamic input.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
  uint64_t GetDim() const { return dim_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t offset) const {
    if (offset < dim_) return shape_[offset];
    kernscope::bad_argument("GetShape", "axis %u is outside the tensor's %u", offset, dim_);
    return 0;
  }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    uint64_t size = 1;
    for (uint32_t axis = 0; axis < dim_; ++axis) size *= shape_[axis];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, size);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t dim_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

// In 64-bit words: the byte offset of the pointers; for each tensor its rank (low half) and index, then its extents, or
// one unused word for a scalar; the pointers.
class ListTensorDesc {
 public:
  ListTensorDesc() {}
  ListTensorDesc(void* data, uint32_t length = UINT32_MAX, uint32_t shapeSize = UINT32_MAX) {
    Init(data, length, shapeSize);
  }

  void Init(void* data, uint32_t = UINT32_MAX, uint32_t = UINT32_MAX) {
    words_ = static_cast<const uint64_t*>(data);
    pointers_ = words_[0] / sizeof(uint64_t);
  }

  uint32_t GetSize() const { return (pointers_ - 1) / words_per_tensor(); }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    return reinterpret_cast<T*>(words_[pointers_ + index]);
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    if (!desc.shape_) return kernscope::bad_argument("GetDesc", "call `SetShapeAddr` on the descriptor first");
    const uint64_t* entry = words_ + 1 + index * words_per_tensor();
    desc.dim_ = static_cast<uint32_t>(entry[0]);
    desc.index_ = entry[0] >> 32;
    std::copy_n(entry + 1, desc.dim_, desc.shape_);
    desc.data_ = GetDataPtr<T>(index);
  }

 private:
  uint64_t words_per_tensor() const { return 1 + std::max(static_cast<uint32_t>(words_[1]), 1u); }

  const uint64_t* words_ = nullptr;
  uint64_t pointers_ = 0;
};

}  // namespace AscendC
