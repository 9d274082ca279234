// The narrow waist. Every API call that touches memory is issued here, names its operands, and is admitted or not:
//
//   issue("Abs", Pipe::V, [=](Operation& op) {
//     const Access& from = op.read("src", src, span(count, 4));
//     const Access& to = op.write("dst", dst, span(count, 4));
//     if (!op.admit()) return;
//     Values in = op.load(from), out = op.output(to);
//     ...compute...
//     op.inherit(out, {&in});
//     op.store(to, out);
//   });
//
// Capture by value: behind a wait that is not yet released, the body runs later.
#pragma once

#include <initializer_list>

#include "machine/access.h"
#include "machine/core.h"
#include "machine/values.h"

namespace kernscope {

class Operation {
 public:
  Operation(Core& core, const Issue& issue) : core_(core), issue_(issue) {}
  Operation(const Operation&) = delete;
  ~Operation();

  // `alignment` 0 is that of the memory. An operand that is read and then written is named once, as a write.
  Access& read(const char* role, const Place& place, const Region& region, uint32_t alignment = 0) {
    return add(role, Mode::Read, place, region, alignment);
  }
  Access& write(const char* role, const Place& place, const Region& region, uint32_t alignment = 0) {
    return add(role, Mode::Write, place, region, alignment);
  }
  Access& add(const char* role, Mode mode, const Place& place, const Region& region, uint32_t alignment = 0);

  // Checks the operands named since the last call. If it is false, the operation must not be carried out.
  bool admit();
  // Reports `bad-argument`; the operands named so far count as written, so that nothing follows from the one mistake.
  void reject(const char* format, ...) __attribute__((format(printf, 2, 3)));

  // A dense operand's values are the memory itself; `snapshot` always copies, for an output that may overlap.
  Values load(const Access& access) { return gather(access, false); }
  Values snapshot(const Access& access) { return gather(access, true); }
  // Room for the result, all defined.
  Values output(const Access& access);
  void store(const Access& access, const Values& values);
  // Moves bytes and their definedness between two operands of equal size.
  void copy(const Access& to, const Access& from);
  // Leaves an operand undefined, as scratch space or unspecified padding is.
  void clobber(const Access& access);

  // Element by element: a result is undefined where any source is.
  void inherit(Values& result, std::initializer_list<const Values*> sources);
  // The origin of a result computed from both.
  Origin combine(Origin a, Origin b);
  // The origin of a result computed from `count` elements, `stride` apart.
  Origin reduce(const Values& values, uint64_t first, uint64_t count, uint64_t stride = 1);
  // Reports undefined elements now, because they steer the operation. `use` reads "as an index".
  void require_defined(const Values& values, const char* use);

  Core& core() const { return core_; }
  Site site() const { return issue_.site; }

 private:
  static constexpr int kMostOperands = 40;

  Values gather(const Access& access, bool always_copy);
  void excuse_writes();
  Access& operand(int index) { return reinterpret_cast<Access*>(operands_)[index]; }

  Core& core_;
  Issue issue_;
  alignas(Access) std::byte operands_[kMostOperands * sizeof(Access)];  // built one by one: most calls name three
  int count_ = 0;
  int admitted_ = 0;
};

// The calling site, or 0 when this core has no such pipe and the call is not its to make.
Site prepare_issue(Core& core, const char* api, Pipe pipe);

template <class Body>
void issue_at(Core& core, Site site, Pipe pipe, const Body& body) {
  if (core.pipes.stalled(pipe)) {
    return core.pipes.hold(pipe, site, [&core, body](const Issue& issued) {
      Operation operation(core, issued);
      body(operation);
    });
  }
  Operation operation(core, core.pipes.start(pipe, site));
  body(operation);
}

template <class Body>
void issue(const char* api, Pipe pipe, const Body& body) {
  Core& core = this_core();
  if (const Site site = prepare_issue(core, api, pipe)) issue_at(core, site, pipe, body);
}

}  // namespace kernscope
