// One call on registers. It reads all of its sources and then writes its results, and so passes on what is undefined
// and which loads the results derive from:
//
//   Call call(api);
//   const Values a = call.read(left, 4), b = call.read(right, 4);
//   const Predicate lanes = call.read(mask);
//   Result sum(4);
//   ...  // compute every lane
//   if (!call.all_defined()) inherit(call.site(), sum, {&a, &b});
//   call.write(target, sum, lanes, merge);
//
// Lanes that were loaded from past a buffer's end, and registers that nothing wrote, are undefined bytes with origins
// of their own. So the rules of compute/undefined.h carry them too.
#pragma once

#include "abi/reg/registers.h"
#include "compute/undefined.h"

namespace kernscope::reg {

class Function;

// A register's worth of elements, zeroed and defined, with no allocation.
class Result : public Values {
 public:
  explicit Result(uint32_t element) : Values(storage_, kRegisterBytes / element, element) {}
  Result(const Result&) = delete;

 private:
  alignas(32) std::byte storage_[kRegisterBytes] = {};
};

// A mask's value.
struct Predicate {
  MaskBits on = {};
  MaskBits undefined = {};
  Origin origin = kDefined;  // of the undefined bits

  // Whether it is defined and enables every element of that size.
  bool is_full(uint32_t element) const;
  // The last enabled element of that size, plus one.
  uint32_t reach(uint32_t element) const;
  // Whether it enables every element up to that one.
  bool has_no_gaps(uint32_t element) const;
};

// The bits of the first `count` elements of that size.
MaskBits first_lanes(uint32_t count, uint32_t element);

class Call {
 public:
  // Registers exist only inside a vector function, which this checks. `api` must be a literal.
  explicit Call(const char* api);

  const char* api() const { return api_; }
  // It walks the stack when first asked, so ask only for what is undefined or wrong.
  Site site();
  // Of all that has been read.
  bool all_defined() const { return all_defined_; }
  Lineage lineage() const { return lineage_; }

  // A view of the register's own bytes, not a copy.
  Values read(const Register& source, uint32_t element);
  Predicate read(const Mask& source);

  // For a reduction, once it has read its sources: any lane of the result needs the first `count` of theirs.
  void combines_lanes(uint32_t count);

  // Every lane. `result` has a register's size.
  void write(Register& target, const Values& result);
  // The lanes that `lanes` enables, at `result`'s element size. A lane whose bit is undefined becomes undefined.
  void write(Register& target, const Values& result, const Predicate& lanes, Merge merge);
  void write(Mask& target, const Predicate& result);

  // Reports an undefined value that steers the kernel. `use` reads "as an index".
  void report_use(Origin origin, const char* use);

 private:
  Origin never_written();

  const char* api_;
  Function& function_;
  Site site_ = 0;
  Lineage lineage_ = 0;
  bool all_defined_ = true;
};

// The AR register: a count of bytes, which `Squeeze` advances and `ClearSpr` resets.
uint64_t& squeezed_bytes();

}  // namespace kernscope::reg
