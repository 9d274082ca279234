// What a framework such as PyTorch asks of the machine: pooled memory, and its own operators' use of it.
#pragma once

#include <span>

#include "abi/vendor/acl.h"
#include "support/basics.h"

namespace kernscope::tensors {

// Undefined memory of exactly this size, on the stream's device. Null when the host has no room.
void* allocate(uint64_t bytes, aclrtStream stream);
// A pool keeps it, so it stays usable until the next allocation on its stream, which may be handed the same bytes.
void release(void* block);
// The pool is to wait for this block's other streams before it hands it out again.
void share_among_streams(void* block);
// Null if the pointer is not into a live allocation.
const int32_t* device_of(const void* pointer);

void* allocate_pinned(uint64_t bytes);
void release_pinned(void* block);
bool is_pinned(const void* pointer);

// Elements in device memory. Strides count elements, and are not negative.
struct View {
  const void* data;
  int64_t element_bytes;
  std::span<const int64_t> sizes;
  std::span<const int64_t> strides;

  // From the first element to the last.
  int64_t extent() const;
};

// Why an element is undefined, as a number that can be moved as the element is: 0 if it is defined.
using Mark = int32_t;
inline constexpr Mark kKeepMark = -1;

// An operator that the framework carries out on the host's processor, in the place of a task on a stream.
class Operator {
 public:
  Operator(const char* name, aclrtStream stream);

  // False, after a finding, if the view is not inside a live allocation.
  bool admits(const View& view) const;
  // For the check of races between streams.
  void touches(const View& view, bool writes) const;
  // The host is given these elements.
  void reads_back(const View& view) const;
  // `certain` says that the result depends on this undefined element.
  void computes_with(Mark mark, bool certain) const;

 private:
  Site site_;
  void* stream_;
  uint64_t task_;
};

// It may say yes for bytes that lie between the elements.
bool may_be_undefined(const View& view);
void define(const View& view);
// `marks` has one for each element of the view's extent.
void get_marks(const View& view, Mark* marks);
void set_marks(const View& view, const Mark* marks);

}  // namespace kernscope::tensors
