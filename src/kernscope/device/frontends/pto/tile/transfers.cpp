// Between GM and a tile of the same layout, and the padding of tiles.
#include <limits>

#include "abi/sync.h"
#include "compute/elementwise.h"
#include "frontends/pto/tile/plan.h"
#include "machine/issue.h"
#include "support/text.h"

namespace kernscope::tile {
namespace {

constexpr int64_t kMostBursts = 4095;

// The GM tensor gives the number of bursts, and the tile their length. Neither is clamped to the other.
struct Bursts {
  Region global;
  Region local;
  std::vector<int64_t> global_starts;
  std::vector<int64_t> local_starts;
};

bool layouts_match(const View& tile, const Global& tensor) {
  if (tensor.layout == pto::Layout::NZ) return is_nz(tile);
  // A single row or column lies the same way in either.
  const bool line = tile.format->rows == 1 || tile.format->cols == 1;
  return !boxed(tile) && (line || row_major(tile) == (tensor.layout == pto::Layout::ND));
}

bool describe(const char* api, const View& tile, const Global& tensor, Bursts& bursts) {
  if (!ready(api, {{"the tile", tile}}) || !same_width(api, tile, tensor.element)) return false;
  if (!layouts_match(tile, tensor)) {
    bad_argument(api, "the tile's layout is not that of the GM tensor");
    return false;
  }
  const int64_t* shape = tensor.shape;
  const int64_t* stride = tensor.stride;
  if (std::any_of(shape, shape + 5, [](int64_t extent) { return extent < 0 || extent > INT32_MAX; })) {
    bad_argument(api, "the GM tensor's shape is %ld x %ld x %ld x %ld x %ld", shape[0], shape[1], shape[2], shape[3],
                 shape[4]);
    return false;
  }
  const Format& format = *tile.format;
  const int64_t element = format.element;
  const bool nz = boxed(tile);
  const bool by_rows = row_major(tile);
  const int across = nz ? 1 : by_rows ? 3 : 4;
  const int64_t length = nz ? int64_t{tile.rows} * per_block(tile) : by_rows ? tile.cols : tile.rows;
  const int64_t declared = nz ? shape[2] * shape[3] * shape[4] : shape[by_rows ? 4 : 3];
  const int64_t pitch = nz ? format.rows * kBlockBytes : (by_rows ? format.cols : format.rows) * element;
  if (shape[across] > kMostBursts) {
    bad_argument(api, "dimension %d of the GM tensor is %ld, and at most %ld is allowed", across, shape[across],
                 kMostBursts);
    return false;
  }
  // The gap between bursts is worked out from the GM tensor alone.
  const int64_t step = nz ? stride[across] : stride[across] + length - declared;
  if (shape[across] > 1 && step != stride[across]) {
    const char* side = by_rows ? "columns" : "rows";
    undocumented_use(
        api,
        text("the tile has %ld valid %s and the GM tensor %ld, so a device steps through GM by %ld elements, not %ld",
             length, side, declared, step, stride[across])
            .c_str());
  }
  bursts.global = rows(shape[across], length, step * element, element);
  bursts.local = rows(shape[across], length, pitch, element);
  int64_t local_step = shape[across] * pitch;
  for (int axis = 1; axis < 3 && !nz; ++axis) {
    bursts.global.axes[axis] = {static_cast<uint64_t>(shape[3 - axis]), stride[3 - axis] * element};
    bursts.local.axes[axis] = {static_cast<uint64_t>(shape[3 - axis]), local_step};
    local_step *= shape[3 - axis];
  }
  // More than a tile's worth is out of bounds in any case.
  for (int64_t index = 0; index < std::min<int64_t>(shape[0], format.rows * format.cols + 1); ++index) {
    bursts.global_starts.push_back(index * stride[0] * element);
    bursts.local_starts.push_back(index * local_step);
  }
  return shape[0] > 0;
}

Access in_bursts(Access access, const std::vector<int64_t>& starts) {
  if (starts.size() > 1) access.starts = starts;
  return access;
}

Scalar pad_value(const Format& format) {
  using enum pto::PadValue;
  if (format.pad >= CustomBase) return {static_cast<uint32_t>(format.pad)};
  if (format.pad != Max && format.pad != Min) return {};
  Scalar value;
  with_type(format.type, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) {
      value = Scalar::of(format.pad == Max ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min());
    } else {
      value = Scalar::of<T>((format.pad == Max ? 1 : -1) * std::numeric_limits<float>::infinity());
    }
  });
  return value;
}

void fill_with(const char* api, Access target, Scalar value) {
  if (target.region.run == 0) return;
  target.mode = Mode::Write;
  Instruction instruction(Opcode::Elementwise, Pipe::V);
  instruction.add(std::move(target));
  instruction.formula = {Op::Fill, value};
  issue(api, std::move(instruction));
}

}  // namespace

void Moves::load(const char* api, const View& dst, const Global& src) {
  Bursts bursts;
  if (!describe(api, dst, src, bursts)) return;
  Instruction load(Opcode::Copy, Pipe::MTE2);
  const Operand source =
      load.add(in_bursts(reading("src", src.place(), bursts.global).aligned_to(1), bursts.global_starts));
  const Operand target = load.add(in_bursts(writing("dst", place_of(dst), bursts.local), bursts.local_starts));
  // A burst fills its last 32-byte block.
  Region spare = bursts.local;
  spare.run = round_up(spare.run, per_block(dst)) - spare.run;
  if (spare.run) {
    const Place after = place_of(dst) + bursts.local.run * src.element;
    load.routine = [=](Execution& run) {
      run.copy(target, source);
      const Operand padding = run.add(in_bursts(writing("dst", after, spare).aligned_to(1), bursts.local_starts));
      if (padding == Operand::None) return;
      if (dst.format->pad == pto::PadValue::Null) return run.clobber(run[padding]);
      run.calculate({Op::Fill, pad_value(*dst.format)}, run[padding]);
    };
  }
  issue(api, std::move(load));
}

void Moves::store(const char* api, const Global& dst, const View& src, pto::AtomicType atomic_type,
                  const Drain& drain) {
  if (drain.scaled || drain.relu != pto::ReluPreMode::NoRelu)
    return bad_argument(api, "only an Acc tile can be scaled or rectified as it is stored");
  Bursts bursts;
  if (!describe(api, src, dst, bursts)) return;
  const AtomicScope scope(atomic_type, dst.type);
  Instruction store(Opcode::Copy, Pipe::MTE3);
  store.add(in_bursts(reading("src", place_of(src), bursts.local), bursts.local_starts));
  store.add_target(in_bursts(writing("dst", dst.place(), bursts.global).aligned_to(1), bursts.global_starts),
                   registers().atomic, registers().atomic_type);
  issue(api, std::move(store));
}

void Moves::fill(const View& dst, Scalar value) {
  if (ready("TEXPANDS", {{"dst", dst}})) fill_with("TEXPANDS", rectangle("dst", dst, dst.rows, dst.cols), value);
}

void Moves::fill_padding(const char* api, const View& dst, const View& src, pto::TFillPadMode mode) {
  if (!ready(api, {{"dst", dst}, {"src", src}}) || !same_width(api, dst, src.format->element)) return;
  if (dst.format->pad == pto::PadValue::Null) return bad_argument(api, "the type of `dst` names no pad value");
  const Scalar value = pad_value(*dst.format);
  const uint64_t width = dst.format->cols;
  const uint64_t whole_blocks = round_up(src.cols, per_block(src));
  if (whole_blocks > width) return bad_argument(api, "`src` has %u valid columns, and `dst` only %lu", src.cols, width);
  // With one pad value on both, the load is trusted to have filled the rest of each row's last block.
  const uint64_t kept = dst.format->pad == src.format->pad ? whole_blocks : src.cols;
  if (mode != pto::TFillPadMode::InPlace) {
    issue_plan({.api = api,
                .targets = {rectangle("dst", dst, src.rows, kept)},
                .sources = {rectangle("src", src, src.rows, kept)}},
               pass_through);
  }
  Access rest_of_block = rectangle("dst", dst, src.rows, whole_blocks - kept, 0, kept);
  rest_of_block.alignment = 1;
  fill_with(api, rest_of_block, value);
  order_pipes_privately(api, {Pipe::V, Pipe::V});
  fill_with(api, rectangle("dst", dst, src.rows, width - whole_blocks, 0, whole_blocks), value);
  if (dst.rows > src.rows) fill_with(api, rectangle("dst", dst, dst.rows - src.rows, width, src.rows), value);
}

}  // namespace kernscope::tile
