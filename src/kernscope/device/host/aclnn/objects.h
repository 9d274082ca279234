// What lies behind the handles of the single-operator API.
#pragma once

#include <string>
#include <vector>

#include "abi/aclnn.h"
#include "abi/vendor/aclnn_status.h"
#include "support/basics.h"

namespace kernscope::aclnn {

// A tensor as its creator describes it.
struct View {
  int64_t elements() const;
  uint64_t bits() const { return type == ACL_INT4 ? 4 : aclDataTypeSize(type) * 8; }
  uint64_t bytes() const { return divide_up(elements() * bits(), 8); }
  std::byte* start() const { return static_cast<std::byte*>(data) + offset * bits() / 8; }
  // How many of the leading axes are not laid out densely; 0 for a contiguous tensor.
  size_t strided_axes() const;
  void reshape(std::vector<int64_t> extents);

  aclDataType type;
  aclFormat format;
  std::vector<int64_t> shape, strides, storage_shape;
  int64_t offset;
  void* data;
};

// Objects are never freed, so a stale handle is always recognised.
struct Object {
  Kind kind;
  Site created;
  Site destroyed = 0;
  View view = {};                         // of a tensor; the type alone of a scalar or an array
  std::string values = {};                // of a scalar or an array
  std::vector<const void*> members = {};  // of a list
};

Object& new_object(Site site, Kind kind);
// Null, after a finding, for a handle that is destroyed or of another kind.
Object* live_object(Site site, const void* handle, Kind kind, const char* finding = "use-after-free");

}  // namespace kernscope::aclnn
