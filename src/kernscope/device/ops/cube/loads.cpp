// The copies that fill L1, L0A, L0B and the two tables.
#include "ops/cube/arguments.h"
#include "ops/cube/layout.h"
#include "ops/cube/state.h"

namespace kernscope::cube {
namespace {

constexpr int64_t kMostBursts = 4095;

Values transposed_squares(const Values& squares, uint32_t bits) {
  if (bits == 4) return packed(transposed(unpacked(squares), 64, 64, 1));
  if (bits < 32) return transposed(squares, 256 / bits, 256 / bits, bits / 8);
  // The two fractals of a 32-bit square lie side by side, not one above the other.
  const Values plain = transposed(squares, 2, kFractalRows, kBlockBytes);
  return transposed(transposed(plain, kFractalRows, kFractalRows, 4), kFractalRows, 2, kBlockBytes);
}

}  // namespace

void fill(const char* api, const Place& dst, uint32_t element, Scalar value, uint32_t repeats, uint32_t blocks,
          uint32_t gap) {
  const int64_t block = dst.space == Space::L1 ? kBlockBytes : kFractalBytes;
  issue(api, dst.space == Space::L1 ? Pipe::MTE2 : Pipe::MTE1, [=](Operation& op) {
    const Access& target =
        op.write("dst", dst, rows(repeats, blocks * block / element, (blocks + gap) * block, element));
    const bool valid =
        lies_in(op, target, {Space::L1, Space::L0A, Space::L0B}) &&
        within(op, {{"repeatTimes", repeats, 0, 32767}, {"blockNum", blocks, 0, 32767}, {"dstGap", gap, 0, 32767}});
    if (!valid || !op.admit()) return;
    Values out = op.output(target);
    for (uint64_t index = 0; index < out.count(); ++index) memcpy(out.data() + index * element, &value.bits, element);
    op.store(target, out);
  });
}

void load_fractals(const char* api, const Place& dst, const Place& src, DType type, const FractalLoad& load) {
  issue(api, src.space == Space::GM ? Pipe::MTE2 : Pipe::MTE1, [=](Operation& op) {
    const uint32_t bits = bits_in(type);
    const uint32_t element = size_of(type);
    const uint32_t fractals = !load.transpose || bits == 16 ? 1 : bits == 4 ? 4 : 2;
    const int64_t step = fractals * kFractalBytes;
    Region to = rows(fractals, kFractalBytes / element, (load.square_gap + 1) * kFractalBytes, element);
    to.axes[1] = {load.count, (load.target_gap + 1) * kFractalBytes};
    const Access& source =
        op.read("src", src + load.first * step, rows(load.count, step / element, load.source_stride * step, element));
    const Access& target = op.write("dst", dst, to);
    const bool direct = src.space == Space::GM && dst.space == Space::L1;
    if (!lies_in(op, source, {Space::GM, Space::L1}) || !(direct || lies_in(op, target, {Space::L0A, Space::L0B})))
      return;
    if (load.transpose && src.space == Space::GM) return op.reject("only a load from L1 can transpose");
    if (!op.admit()) return;
    load.transpose ? op.store(target, transposed_squares(op.load(source), bits)) : op.copy(target, source);
  });
}

void load_sparse(const char* api, const Place& dst, const Place& src, const Place& indices, uint32_t first,
                 uint32_t count) {
  constexpr uint32_t kIndexBytes = kFractalBytes / SparseIndices::kPerByte;
  issue(api, Pipe::MTE1, [=](Operation& op) {
    const Access& source = op.read("src", src + first * kFractalBytes, span(count * kFractalBytes));
    const Access& choices = op.read("idx", indices + first * kIndexBytes, span(count * kIndexBytes));
    const Access& target = op.write("dst", dst, span(count * kFractalBytes));
    const bool valid =
        lies_in(op, source, {Space::L1}) && lies_in(op, choices, {Space::L1}) && lies_in(op, target, {Space::L0B});
    if (!count || !valid || !op.admit()) return;
    op.copy(target, source);
    assign_bytes(op.core().local<SparseIndices>().bits, dst.address / SparseIndices::kPerByte, op.load(choices), 0,
                 count * kIndexBytes);
  });
}

}  // namespace kernscope::cube
