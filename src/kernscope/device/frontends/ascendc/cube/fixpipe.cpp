// The way out of L0C.
#include "abi/elementwise.h"
#include "frontends/ascendc/cube/arguments.h"
#include "frontends/ascendc/cube/conversion.h"
#include "frontends/ascendc/cube/state.h"
#include "machine/execution.h"

namespace kernscope::cube {
namespace {

using namespace matrix;

// Columns of the result that are written alike.
struct Part {
  uint64_t first;
  uint64_t columns;
  uint64_t strip_width;
  Operand operand = Operand::None;
};

// Strips of bytes are merged in pairs, so that they too are 32 bytes wide; an odd one at the end stays as it is.
std::vector<Part> parts_of(const Unload& unload, uint32_t element) {
  if (unload.row_major) return {{0, unload.n, unload.n}};
  const uint64_t width = unload.split_channels ? kFractalRows / 2 : kFractalRows;
  const uint64_t columns = round_up(unload.n, width);
  if (element > 1) return {{0, columns, width}};
  const uint64_t merged = columns / kBlockBytes * kBlockBytes;
  return {{0, merged, kBlockBytes}, {merged, columns - merged, width}};
}

void check_shape(Instruction& fixpipe, const Unload& unload, uint32_t element) {
  if (unload.split_channels && (unload.row_major || unload.conversion.target != DType::F32)) {
    fixpipe.reject("channel split needs a float result in NZ layout");
  }
  const Part first = parts_of(unload, element).front();
  const bool repeats = unload.row_major ? unload.m > 1 : unload.n > first.strip_width;
  const uint64_t step = unload.row_major ? unload.n : divide_up(unload.m * first.strip_width * element, kBlockBytes);
  if (repeats && unload.target_stride < step) {
    fixpipe.reject("`dstStride` is %u, so the result overlaps itself: each %s takes %lu %s", unload.target_stride,
                   unload.row_major ? "row" : "column of fractals", step,
                   unload.row_major ? "elements" : "32-byte blocks");
  }
  require_within(fixpipe, {{"nSize", unload.n, 0, 4095},
                           {"mSize", unload.m, 0, unload.row_major ? 8192 : 65535},
                           {"srcNdStride", unload.matrices > 1 ? unload.source_matrix_stride : 0, 0, 512}});
}

Access target_of(const Part& part, const Place& dst, const Unload& unload, uint32_t matrices) {
  const uint32_t element = size_of(unload.conversion.target);
  const int64_t stride = int64_t{unload.target_stride} * (unload.row_major ? element : kBlockBytes);
  Region to = unload.row_major ? rows(unload.m, unload.n, stride, element)
                               : rows(part.columns / part.strip_width, unload.m * part.strip_width, stride, element);
  to.axes[1] = {matrices, int64_t{unload.target_matrix_stride} * element};
  return writing("dst", dst + part.first / kBlockBytes * stride, to).aligned_to(unload.row_major ? 0 : kBlockBytes);
}

}  // namespace

void unload(const char* api, const Place& dst, const Place& src, const Unload& unload) {
  const uint32_t matrices = unload.row_major ? unload.matrices : 1;
  if (!unload.m || !unload.n || !matrices) return;
  const Conversion& conversion = unload.conversion;
  const uint32_t element = size_of(conversion.target);
  const uint64_t strips = divide_up(unload.n, kFractalRows);
  Region from = rows(strips, unload.m * kFractalRows, unload.source_stride * kSumRowBytes, kSumBytes);
  from.axes[1] = {matrices, int64_t{unload.source_matrix_stride} * kSumFractalBytes};
  const bool by_column = scaling_of(conversion.mode) == Scaling::Vector;

  Instruction fixpipe(Opcode::Copy, Pipe::FIX);
  const Access sums_in_l0c = reading("src", src, from);
  const Operand source = fixpipe.add(sums_in_l0c);
  const Operand scales = fixpipe.read("scales", conversion.scales, span(by_column ? unload.n : 0, sizeof(uint64_t)));
  std::vector<Part> parts = parts_of(unload, element);
  for (Part& part : parts) {
    part.operand =
        fixpipe.add_target(target_of(part, dst, unload, matrices), registers().atomic, registers().atomic_type);
  }
  require_in(fixpipe, source, {Space::L0C});
  require_in(fixpipe, parts.front().operand, {Space::GM, Space::L1});
  check_conversion(fixpipe, conversion);
  check_shape(fixpipe, unload, element);
  fixpipe.routine = [=, saturating = vector::saturation()](Execution& run) {
    const uint64_t width = strips * kFractalRows;
    Values sums = transposed(run.load(source), strips, unload.m, kSumRowBytes);
    const Values result = converted(run.site(), std::move(sums), width, conversion, run.load(scales), saturating);
    for (const Part& part : parts) {
      if (!part.columns) continue;
      Values out = cropped(result, width * element, part.first * element, part.columns * element);
      if (!unload.row_major)
        out = transposed(out, unload.m, part.columns / part.strip_width, part.strip_width * element);
      run.store(part.operand, out);
    }
  };
  issue_with_unit_flag(api, std::move(fixpipe), unload.unit_flag, sums_in_l0c);
}

}  // namespace kernscope::cube
