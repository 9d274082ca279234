// CreateVecIndex. The scalar unit writes the first numbers, and each later part is an earlier one plus a step. That
// decides how floats are rounded, and which mask is left. On registers, the vector unit writes them all.
#include "abi/elementwise.h"
#include "abi/rearrange.h"
#include "abi/sync.h"
#include "compute/numbers.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

Scalar plus(DType type, Scalar start, int64_t offset) {
  if (!is_float(type)) return {start.bits + offset};
  float value = 0;
  widen(type, &start.bits, &value, 1);
  value += offset;
  Scalar sum;
  narrow(type, &value, &sum.bits, 1);
  return sum;
}

void write_first(const char* api, const Lanes& lanes, const Strided& dst, Scalar start) {
  const Grid grid(api, lanes, bits_in(dst.type));
  if (!grid.empty()) {
    Instruction stores(Opcode::Library, calls_use_registers() ? Pipe::V : Pipe::S);
    const Operand target = stores.write("dst", dst.place, grid.region(dst), dst.type);
    issue(api, std::move(stores), [=](Execution& run) {
      Values out = run.output(target);
      grid.for_each_lane([&](uint64_t position, uint64_t index) {
        const Scalar value = plus(dst.type, start, position);
        memcpy(out.data() + index * out.element(), &value.bits, out.element());
      });
      run.store(target, out);
    });
  }
  if (!calls_use_registers()) order_pipes(api, {Pipe::S, Pipe::V});
}

// Fills part `index` from the one before it. Parts are `stride` blocks apart, and their numbers `step`.
void extend(const char* api, const Mask& mask, const Strided& dst, int64_t index, int64_t stride, int64_t step) {
  const auto part = [&](int64_t at) { return Strided{dst.place + at * stride * kBlockBytes, dst.type, dst.block}; };
  unary(api, Op::Add, repeated(mask, true, 1), part(index), part(index - 1), plus(dst.type, {}, step));
}

// At most one repeat.
void write_leading(const char* api, uint64_t count, const Strided& dst, Scalar start) {
  const uint64_t block = kBlockBytes / size_of(dst.type);
  write_first(api, {{std::min(count, block), 0}, 1, true}, dst, start);
  for (uint64_t done = block; done < count; done += block) {
    extend(api, std::min(count - done, block), dst, done / block, dst.block, block);
    pipe_barrier(api, Pipe::V);
  }
}

// A mixed kernel's cube core skips the call; in any other, the empty instruction reports the missing unit.
bool has_vector_unit(const char* api) {
  if (this_core().has(Pipe::V)) return true;
  issue(api, Instruction(Opcode::Clobber, Pipe::V));
  return false;
}

}  // namespace

void count_from(const char* api, uint32_t count, const Strided& dst, Scalar start) {
  if (!check_type(api, dst.type, tensor_calls().counted) || !has_vector_unit(api)) return;
  if (calls_use_registers()) return write_first(api, first(count), dst, start);
  const Grid grid(api, {{count, 0}, 1, true}, bits_in(dst.type));
  if (count > kBlockBytes / size_of(dst.type)) require_normal_mode(api);
  if (count && grid.empty()) return;
  write_leading(api, std::min(count, grid.width), dst, start);
  for (uint64_t repeat = 1; repeat < grid.repeats; ++repeat) {
    const uint64_t lanes = grid.only(repeat).count;
    extend(api, lanes, dst, repeat, kBlocksPerRepeat, grid.width);
    if (lanes == grid.width) pipe_barrier(api, Pipe::V);
  }
}

void count_from(const char* api, const Mask& mask, int64_t repeats, const Strided& dst, Scalar start) {
  if (!check_type(api, dst.type, tensor_calls().counted) || !has_vector_unit(api)) return;
  if (calls_use_registers()) return write_first(api, repeated(mask, true, repeats), dst, start);
  if (!check_range(api, "repeatTime", repeats, 0, kMostRepeats)) return;
  const uint64_t block = kBlockBytes / size_of(dst.type);
  const uint64_t width = block * kBlocksPerRepeat;
  if (repeats > 1 || mask.leading > block) require_normal_mode(api);
  if (mask.bits) {
    Lanes lanes{{}, 1, false};
    memcpy(lanes.mask, mask.bits, sizeof(lanes.mask));
    write_first(api, lanes, dst, start);
  } else {
    if (mask.leading && mask.leading < block) {
      bad_argument(api,
                   "with a `mask` below %lu the toolkit takes its numbers from the block before `dst`; give the "
                   "mask as bits, or use the form with a count",
                   block);
    }
    // Past one repeat, the toolkit goes on block by block.
    check_range(api, "mask", mask.leading, 0, width);
    write_leading(api, std::min(mask.leading, width), dst, start);
  }
  for (int64_t repeat = 1; repeat < repeats; ++repeat) {
    extend(api, mask, dst, repeat, dst.repeat, width);
    pipe_barrier(api, Pipe::V);
  }
}

}  // namespace kernscope::vector
