// What a tensor's storage has on the "npu" device. Bindings cast to their own copy of this, so the layout is fixed.
#pragma once

#include <c10/core/StorageImpl.h>
#include <c10/util/SmallVector.h>
#include <c10/util/typeid.h>

namespace torch_npu {

inline constexpr int32_t kPlainFormat = 2;  // ACL_FORMAT_ND

struct NPUStorageDesc {
  struct Unused {};

  c10::SmallVector<int64_t, 5> base_sizes_;
  c10::SmallVector<int64_t, 5> base_strides_;
  c10::SmallVector<int64_t, 5> storage_sizes_;
  int64_t base_offset_ = 0;
  Unused base_dtype_;
  int32_t origin_format_ = kPlainFormat;
  int32_t npu_format_ = kPlainFormat;
  caffe2::TypeMeta data_type_;
};

struct NPUStorageImpl : c10::StorageImpl {
  using StorageImpl::StorageImpl;
  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

}  // namespace torch_npu
