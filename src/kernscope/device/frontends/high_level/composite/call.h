// A high-level function is many instructions on a device. Here one instruction on pipe V reads the sources, and
// after a barrier another writes the results and spoils the temporary space. Its neighbours can race only with what a
// device touches before the first barrier and after the last, so each function states those two edges.
//
//   Call call("Sin");
//   const Operand x = call.read("src", src, count), y = call.write("dst", dst, count);
//   call.use(scratch, bytes);
//   call.open_with({.reads = {x}, .space = kAllSpace});
//   call.run([=](Work& work) { work.put(y, f(work.reals(x))); });
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>

#include "abi/core.h"
#include "abi/high_level/composite.h"
#include "arch/names.h"
#include "frontends/high_level/composite/real.h"
#include "frontends/high_level/composite/split.h"
#include "machine/execution.h"

namespace kernscope::composite {

struct Plan;

// The elements of an operand: `columns` adjacent ones, in rows that start `pitch` elements apart, in planes.
struct Grid {
  Grid(uint64_t count) : Grid(1, count, count) {}
  Grid(uint64_t rows, uint64_t columns, uint64_t pitch, uint64_t planes = 1, uint64_t plane_pitch = 0)
      : rows(rows), columns(columns), pitch(pitch), planes(planes), plane_pitch(plane_pitch) {}

  uint64_t rows;
  uint64_t columns;
  uint64_t pitch;
  uint64_t planes;
  uint64_t plane_pitch;
};

uint32_t bytes_each(const Tensor& tensor);
inline uint32_t per_block(const Tensor& tensor) { return kBlockBytes / bytes_each(tensor); }
inline bool whole_blocks(const Tensor& tensor, uint64_t count) { return count % per_block(tensor) == 0; }
inline uint64_t padded(const Tensor& tensor, uint64_t count) { return round_up(count, per_block(tensor)); }
inline Tensor operator+(Tensor tensor, uint64_t elements) {
  tensor.place = tensor.place + elements * bytes_each(tensor);
  return tensor;
}

inline uint64_t low_bits(uint64_t count) { return count < 64 ? (uint64_t{1} << count) - 1 : UINT64_MAX; }
// The 950's library works on registers: it keeps the mask and the compare register, and needs far less space.
bool is_on_registers();
// Leaves this mask for the calls that follow, in normal mode.
void leave_mask(uint64_t low, uint64_t high);

// What a function touches at one of its ends. Operands that were left out, and space that is not used, do not count.
struct Edge {
  std::vector<Operand> reads = {};
  std::vector<Operand> writes = {};
  std::vector<Stretch> space = {};
};

inline const std::vector<Stretch> kAllSpace = {{0, UINT32_MAX}};

inline Operand only_if(bool condition, Operand operand) { return condition ? operand : Operand::None; }
inline std::vector<Stretch> all_space_if(bool condition) { return condition ? kAllSpace : std::vector<Stretch>{}; }

// What a function's body sees: the sources as they were read, and the way to store results.
class Work {
 public:
  Work(Execution& run, Plan& plan) : run_(run), plan_(plan) {}

  Site site() const { return run_.site(); }
  const Values& values(Operand source) const;
  Reals reals(Operand source) const;
  // Zeroed room for a result.
  Values room(Operand result) const;
  // A result that was left out is dropped.
  void put(Operand result, const Values& values);
  void put(Operand result, const Reals& reals);
  // Element `index` of the result is element `from(index)` of the source.
  void gather(Operand result, Operand source, const std::function<uint64_t(uint64_t)>& from);
  // Reports undefined elements now, because they steer the kernel. `use` reads "as an index".
  void require_defined(Operand source, const char* use);

 private:
  Execution& run_;
  Plan& plan_;
};

class Call {
 public:
  explicit Call(const char* api);

  Operand read(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment = 0);
  Operand write(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment = 0);
  // Overwritten with nothing in particular, before the results are stored.
  void spoil(const char* role, const Tensor& tensor, Grid grid, uint32_t alignment = 0);
  // Bytes that only an edge touches, such as padding whose values do not matter.
  Operand graze(const char* role, const Tensor& tensor, Grid grid);
  // Spoils temporary space, which must lie inside its buffer and clear of the operands named so far.
  void occupy(const Scratch& scratch, const std::vector<Stretch>& stretches);
  void occupy(const Scratch& scratch, uint64_t bytes) { occupy(scratch, {{0, bytes}}); }
  // The same for what a function takes on A2. These and the edges, events and masks below do nothing on the 950.
  void use(const Scratch& scratch, const std::vector<Stretch>& stretches);
  void use(const Scratch& scratch, uint64_t bytes) { use(scratch, {{0, bytes}}); }
  void use(const Scratch& scratch, const Split& split, uint64_t count);
  // For a function that plans its rounds by the size of the space, and so cannot make do with less.
  bool require_space(const Scratch& scratch, uint64_t least);
  // They come between the reads and the writes.
  void synchronize(Events events);
  // What comes before its first barrier. Without this call, it begins with a barrier.
  void open_with(Edge edge);
  // What comes after its last barrier. Without this call, it ends with a barrier.
  void end_with(Edge edge);
  // What the scalar unit touches without first waiting for pipe V.
  void open_on_scalar_unit(Edge edge);
  // It loads the compare register for its own selections.
  void spoil_compare_register();
  // It works in this source, which is then spoiled, unless the result takes its place.
  void consume(Operand source, Operand result = Operand::None);

  // Unless it holds, the call is a `bad-argument` and is not carried out. Only the first failure is reported.
  bool require(bool holds, const char* format, ...) __attribute__((format(printf, 3, 4)));
  bool require_type(const Tensor& tensor, TypeSet allowed);
  bool require_whole_blocks(const char* name, const Tensor& tensor, uint64_t count);
  // A warning, for what the documentation forbids although it can do no harm that we know of.
  void discourage(const char* format, ...) __attribute__((format(printf, 2, 3)));
  // Reports an overlap; the call is still carried out as the user meant it.
  void apart(Operand result, std::initializer_list<Operand> sources);
  void apart_or_same(Operand result, std::initializer_list<Operand> sources);
  // For a function that works in place although its documentation says otherwise: that is a warning.
  void better_apart(Operand result, Operand source);
  bool same(Operand a, Operand b) const;

  using Body = std::function<void(Work&)>;
  // Capture by value: behind a wait that is not yet released, the body runs later.
  // It leaves the mask full.
  void run(Body body);
  void run_keeping_mask(Body body);
  // For a function that is one instruction, and so holds no barrier.
  void run_as_one(Pipe pipe, Body body);

 private:
  std::shared_ptr<Plan> plan_;
};

}  // namespace kernscope::composite
