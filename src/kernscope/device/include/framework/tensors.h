// Shapes and tensors, as tiling and inference see them.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "framework/types.h"

namespace gert {

class Shape {
 public:
  static constexpr size_t kMaxDimNum = 25;
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() {}
  Shape(const std::initializer_list<int64_t>& dims) {
    for (const int64_t extent : dims) AppendDim(extent);
  }

  size_t GetDimNum() const { return rank_; }
  void SetDimNum(size_t rank) { rank_ = rank; }
  bool IsScalar() const { return rank_ == 0; }
  void SetScalar() { rank_ = 0; }
  int64_t GetDim(size_t index) const { return index < kMaxDimNum ? dims_[index] : kInvalidDimValue; }
  void SetDim(size_t index, int64_t extent) {
    if (index >= kMaxDimNum) return;
    dims_[index] = extent;
    rank_ = std::max(rank_, index + 1);
  }
  Shape& AppendDim(int64_t extent) {
    SetDim(rank_, extent);
    return *this;
  }
  const int64_t& operator[](size_t index) const { return dims_[index]; }
  int64_t& operator[](size_t index) { return dims_[index]; }
  int64_t GetShapeSize() const {
    int64_t size = 1;
    for (size_t index = 0; index < rank_; ++index) {
      if (__builtin_mul_overflow(size, dims_[index], &size)) return kInvalidDimValue;
    }
    return size;
  }
  bool operator==(const Shape& other) const {
    return std::equal(dims_, dims_ + rank_, other.dims_, other.dims_ + other.rank_);
  }

 private:
  size_t rank_ = 0;
  int64_t dims_[kMaxDimNum] = {};
};

class Stride : public Shape {
 public:
  using Shape::Shape;

  int64_t GetStride(size_t index) const { return GetDim(index); }
  void SetStride(size_t index, int64_t stride) { SetDim(index, stride); }
  Stride& AppendStride(int64_t stride) { return static_cast<Stride&>(AppendDim(stride)); }
};

class StorageShape {
 public:
  StorageShape() {}
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  const Shape& GetShape() const { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }
  bool operator==(const StorageShape&) const = default;

 private:
  Shape origin_;
  Shape storage_;
};

// Only the one that adds no dimension.
class ExpandDimsType {};

class StorageFormat {
 public:
  StorageFormat(ge::Format storage = ge::FORMAT_ND) : origin_(usual_origin(storage)), storage_(storage) {}
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType&) : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }

 private:
  static ge::Format usual_origin(ge::Format storage) {
    switch (storage) {
      case ge::FORMAT_FRACTAL_NZ: return ge::FORMAT_ND;
      case ge::FORMAT_NC1HWC0:
      case ge::FORMAT_FRACTAL_Z: return ge::FORMAT_NCHW;
      case ge::FORMAT_NDC1HWC0:
      case ge::FORMAT_FRACTAL_Z_3D: return ge::FORMAT_NCDHW;
      default: return storage;
    }
  }

  ge::Format origin_;
  ge::Format storage_;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return kernscope_type; }
  const StorageFormat& GetFormat() const { return kernscope_format; }
  ge::Format GetOriginFormat() const { return kernscope_format.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return kernscope_format.GetStorageFormat(); }
  void SetDataType(ge::DataType type) { kernscope_type = type; }
  void SetOriginFormat(ge::Format format) { kernscope_format.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { kernscope_format.SetStorageFormat(format); }

  ge::DataType kernscope_type = ge::DT_FLOAT;
  StorageFormat kernscope_format;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() {}
  // A description, with no data.
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : CompileTimeTensorDesc{type, format}, kernscope_shape(shape) {}

  const StorageShape& GetShape() const { return kernscope_shape; }
  const Shape& GetOriginShape() const { return kernscope_shape.GetOriginShape(); }
  const Shape& GetStorageShape() const { return kernscope_shape.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return kernscope_bytes; }
  // Null unless the definition says that tiling depends on the values.
  const void* GetAddr() const { return kernscope_values.empty() ? nullptr : kernscope_values.data(); }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }

  StorageShape kernscope_shape;
  size_t kernscope_bytes = 0;
  std::vector<char> kernscope_values;
};

// A count, and the elements right behind it.
class ContinuousVector {
 public:
  size_t GetSize() const { return size_; }
  size_t GetCapacity() const { return size_; }
  const void* GetData() const { return this + 1; }

 private:
  size_t size_;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
};

}  // namespace gert
