// The matrix instruction: L0A times L0B into L0C.
#include "checks/definedness.h"
#include "ops/cube/arguments.h"
#include "ops/cube/product.h"
#include "ops/cube/state.h"

namespace kernscope::cube {
namespace {

constexpr int64_t kLargestExtent = 4095;
// With this many fractals of sums, the hardware keeps one Mmad behind the last without a barrier.
constexpr uint64_t kFractalsInOrder = 10;

struct Extents {
  explicit Extents(const Product& product)
      : height(round_up(product.m, kFractalRows)),
        width(round_up(product.n, kFractalRows)),
        row_bytes(divide_up(product.k * bits_in(product.type), 8)),
        blocks(divide_up(row_bytes, kBlockBytes)),
        left_blocks(product.align_k && product.type == DType::F32 ? round_up(blocks, 2) : blocks),
        right_blocks(product.sparse ? divide_up(blocks, 2) : blocks),
        one_row(product.m == 1 && !product.sparse) {}

  uint64_t height;
  uint64_t width;
  uint64_t row_bytes;
  uint64_t blocks;  // along k
  uint64_t left_blocks;
  uint64_t right_blocks;
  bool one_row;
};

Values left_factor(Operation& op, const Access& operand, const Extents& extents, DType type) {
  const Values held = op.load(operand);
  Values rows = extents.one_row
                    ? resized(held, held.bytes(), kFractalRows * held.bytes(), left_undefined_by(op.site(), Space::L0C))
                    : transposed(held, extents.blocks, kFractalRows, kBlockBytes);
  return type == DType::I4 ? unpacked(rows) : std::move(rows);
}

Values right_factor(Operation& op, const Access& operand, const Extents& extents, const Product& product) {
  Values held = transposed(op.load(operand), extents.right_blocks, extents.width / kFractalRows, kFractalBytes);
  if (product.sparse) {
    constexpr uint32_t kPerByte = SparseIndices::kPerByte;
    const Values& all = op.core().local<SparseIndices>().bits;
    const Values indices = cropped(all, all.bytes(), operand.low / kPerByte, held.bytes() / kPerByte);
    held = expanded(held,
                    transposed(indices, extents.right_blocks, extents.width / kFractalRows, kFractalBytes / kPerByte));
  }
  if (product.type == DType::I4) held = unpacked(held);
  const uint64_t depth = held.count() / extents.width / extents.right_blocks;
  return transposed(held, kFractalRows, depth, held.element());
}

}  // namespace

void multiply(const char* api, const Place& dst, const Place& a, const Place& b, const Product& product) {
  if (!product.m || !product.n || !product.k) return;
  const Extents extents(product);
  const Region all_sums = span(extents.height * extents.width, kSumBytes);
  const UnitFlags flags(api, Pipe::M, product.unit_flag, dst, all_sums);
  issue(api, Pipe::M, [=](Operation& op) {
    const uint32_t element = size_of(product.type);
    const Place& addend = product.addend;
    const bool in_place = addend.space == Space::L0C && addend.address == dst.address;
    const Region fractal_rows = rows(extents.height / kFractalRows, extents.blocks * kFractalBytes / element,
                                     extents.left_blocks * kFractalBytes, element);
    const Access& left = op.read("fm", a, extents.one_row ? span(extents.row_bytes / element, element) : fractal_rows);
    const Access& right =
        op.read("filter", b, span(extents.right_blocks * extents.width * kBlockBytes / element, element));
    const Region added = addend.space == Space::BT ? span(product.n, kSumBytes) : all_sums;
    Access& start = op.read("bias", addend, in_place || addend.space == Space::None ? span(0) : added);
    Access& target = op.write("dst", dst, all_sums, kSumFractalBytes);
    start.in_order = target.in_order = all_sums.run * kSumBytes / kSumFractalBytes >= kFractalsInOrder;
    const bool valid = flags.pass(op) && lies_in(op, left, {Space::L0A}) && lies_in(op, right, {Space::L0B}) &&
                       lies_in(op, start, {Space::BT, Space::L0C}) && lies_in(op, target, {Space::L0C}) &&
                       within(op, {{"m", product.m, 0, kLargestExtent},
                                   {"n", product.n, 0, kLargestExtent},
                                   {"k", product.k, 0, kLargestExtent}});
    if (!valid || !op.admit()) return;

    Values sums = in_place                     ? op.load(target)
                  : addend.space == Space::L0C ? op.snapshot(start)
                                               : Values(all_sums.run, kSumBytes);
    if (addend.space == Space::BT) spread_bias(sums, op.load(start));
    accumulate(op, sums,
               {product.type == DType::I4 ? DType::I8 : product.type, product.m, product.n, product.k,
                left_factor(op, left, extents, product.type), right_factor(op, right, extents, product), product.hf32});
    op.store(target, sums);
  });
  if (product.unit_flag) this_core().pipes.resume();
}

}  // namespace kernscope::cube
