// The way out of L0C.
#include "ops/cube/arguments.h"
#include "ops/cube/product.h"
#include "ops/cube/state.h"

namespace kernscope::cube {
namespace {

// Columns of the result that are written alike.
struct Part {
  uint64_t first;
  uint64_t columns;
  uint64_t strip_width;
  const Access* operand = nullptr;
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

bool valid(Operation& op, const Unload& unload, uint32_t element) {
  if (!check_conversion(op, unload.conversion)) return false;
  if (unload.split_channels && (unload.row_major || unload.conversion.target != DType::F32)) {
    op.reject("channel split needs a float result in NZ layout");
    return false;
  }
  const Part first = parts_of(unload, element).front();
  const bool repeats = unload.row_major ? unload.m > 1 : unload.n > first.strip_width;
  const uint64_t step = unload.row_major ? unload.n : divide_up(unload.m * first.strip_width * element, kBlockBytes);
  if (repeats && unload.target_stride < step) {
    op.reject("`dstStride` is %u, so the result overlaps itself: each %s takes %lu %s", unload.target_stride,
              unload.row_major ? "row" : "column of fractals", step, unload.row_major ? "elements" : "32-byte blocks");
    return false;
  }
  return within(op, {{"nSize", unload.n, 0, 4095},
                     {"mSize", unload.m, 0, unload.row_major ? 8192 : 65535},
                     {"srcNdStride", unload.matrices > 1 ? unload.source_matrix_stride : 0, 0, 512}});
}

}  // namespace

void unload(const char* api, const Place& dst, const Place& src, const Unload& unload) {
  const uint32_t matrices = unload.row_major ? unload.matrices : 1;
  if (!unload.m || !unload.n || !matrices) return;
  const uint64_t strips = divide_up(unload.n, kFractalRows);
  Region from = rows(strips, unload.m * kFractalRows, unload.source_stride * kSumRowBytes, kSumBytes);
  from.axes[1] = {matrices, int64_t{unload.source_matrix_stride} * kSumFractalBytes};
  const Atomic atomic = dst.space == Space::GM ? registers().atomic : Atomic::None;
  const DType atomic_type = registers().atomic_type;
  const UnitFlags flags(api, Pipe::FIX, unload.unit_flag, src, from);
  issue(api, Pipe::FIX, [=](Operation& op) {
    const Conversion& conversion = unload.conversion;
    const uint32_t element = size_of(conversion.target);
    const bool by_column = scaling_of(conversion.mode) == Scaling::Vector;
    const Access& source = op.read("src", src, from);
    const Access& scales = op.read("scales", conversion.scales, span(by_column ? unload.n : 0, sizeof(uint64_t)));
    std::vector<Part> parts = parts_of(unload, element);
    for (Part& part : parts) {
      const int64_t stride = int64_t{unload.target_stride} * (unload.row_major ? element : kBlockBytes);
      Region to = unload.row_major
                      ? rows(unload.m, unload.n, stride, element)
                      : rows(part.columns / part.strip_width, unload.m * part.strip_width, stride, element);
      to.axes[1] = {matrices, int64_t{unload.target_matrix_stride} * element};
      part.operand = &op.add("dst", atomic == Atomic::None ? Mode::Write : Mode::Atomic,
                             dst + part.first / kBlockBytes * stride, to, unload.row_major ? 0 : kBlockBytes);
    }
    if (!flags.pass(op) || !lies_in(op, source, {Space::L0C})) return;
    if (!lies_in(op, *parts.front().operand, {Space::GM, Space::L1}) || !valid(op, unload, element) || !op.admit())
      return;

    const uint64_t width = strips * kFractalRows;
    const Values result =
        converted(op, transposed(op.load(source), strips, unload.m, kSumRowBytes), width, conversion, op.load(scales));
    for (const Part& part : parts) {
      if (!part.columns) continue;
      Values out = cropped(result, width * element, part.first * element, part.columns * element);
      if (!unload.row_major)
        out = transposed(out, unload.m, part.columns / part.strip_width, part.strip_width * element);
      atomic == Atomic::None ? op.store(*part.operand, out)
                             : store_atomically(op, *part.operand, out, atomic, atomic_type);
    }
  });
  if (unload.unit_flag) this_core().pipes.resume();
}

}  // namespace kernscope::cube
