// The elements of an operand side by side, with what is undefined among them.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "compute/origin.h"
#include "support/basics.h"

namespace kernscope {

class Values {
 public:
  // Zeroed, and defined.
  Values(uint64_t count, uint32_t element)
      : storage_(new std::byte[count * element]()), data_(storage_.get()), count_(count), element_(element) {}
  // Device memory itself, which saves a copy for a dense operand.
  Values(std::byte* data, uint64_t count, uint32_t element) : data_(data), count_(count), element_(element) {}

  uint64_t count() const { return count_; }
  uint32_t element() const { return element_; }
  uint64_t bytes() const { return count_ * element_; }
  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(data_);
  }

  bool all_defined() const { return origins.empty(); }

  Origin byte_origin(uint64_t byte) const { return all_defined() ? kDefined : origins[byte]; }

  // An element is undefined if any of its bytes is.
  Origin origin(uint64_t index) const {
    for (uint32_t byte = 0; byte < element_ && !all_defined(); ++byte) {
      if (const Origin found = origins[index * element_ + byte]) return found;
    }
    return kDefined;
  }

  void set_origin(uint64_t index, Origin origin) {
    if (origin == kDefined && all_defined()) return;
    origins.resize(bytes());
    std::fill_n(origins.begin() + index * element_, element_, origin);
  }

  // Moves one element of the same size, with its origins.
  void assign(uint64_t index, const Values& source, uint64_t from) {
    memmove(data_ + index * element_, source.data_ + from * element_, element_);
    if (source.all_defined()) return set_origin(index, kDefined);
    origins.resize(bytes());
    std::copy_n(source.origins.begin() + from * element_, element_, origins.begin() + index * element_);
  }

  std::vector<Origin> origins;  // one for each byte, or empty when all are defined

 private:
  std::unique_ptr<std::byte[]> storage_;
  std::byte* data_;
  uint64_t count_;
  uint32_t element_;
};

}  // namespace kernscope
