// One instruction as it is carried out, and what its routine can do. Its operands have been admitted by then.
#pragma once

#include "compute/values.h"
#include "machine/accessing.h"
#include "machine/core.h"

namespace kernscope {

class Execution {
 public:
  Execution(Core& core, Instruction& instruction, const Issue& issue)
      : core_(core), instruction_(instruction), issue_(issue) {}
  void run();

  const Access& operator[](Operand operand) const { return instruction_[operand]; }
  // For an operand that only the data decides, such as a gather's source. None, after a finding, if it is refused.
  Operand add(Access access);
  // Reports `bad-argument`. The targets count as written.
  void reject(const char* format, ...) __attribute__((format(printf, 2, 3)));

  // A dense operand's values are the memory itself. `snapshot` always copies, and `load_beside` does if writing the
  // target element by element could change them before they are read.
  Values load(const Access& access) { return gather(access, false); }
  Values load(Operand operand) { return load((*this)[operand]); }
  Values snapshot(Operand operand) { return gather((*this)[operand], true); }
  Values load_beside(const Access& source, const Access& target);
  // Room for the result, all defined.
  Values output(const Access& access);
  Values output(Operand operand) { return output((*this)[operand]); }
  // An atomic operand is combined with the values, as the instruction says.
  void store(const Access& access, const Values& values);
  void store(Operand operand, const Values& values) { store((*this)[operand], values); }

  void copy(Operand to, Operand from);
  // `a` and `b` are null where the formula has no such source.
  void calculate(const Formula& formula, const Access& target, const Access* a = nullptr, const Access* b = nullptr);
  void clobber(const Access& access);
  // For values that steer the instruction. `use` reads "as an index". False, after a finding, if any is undefined.
  bool require_defined(const Values& values, const char* use);

  Core& core() const { return core_; }
  Site site() const { return issue_.site; }

 private:
  bool admit_from(size_t first);
  void observe(const Access& access);
  void carry_out();
  Values gather(const Access& access, bool always_copy);
  void scatter(const Access& access, const Values& values);
  void excuse_writes();

  Core& core_;
  Instruction& instruction_;
  Issue issue_;
};

}  // namespace kernscope
