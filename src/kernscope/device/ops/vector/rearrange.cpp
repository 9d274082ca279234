#include "kernscope/rearrange.h"

#include "kernscope/sync.h"
#include "ops/vector/formulas.h"
#include "ops/vector/grid.h"

namespace kernscope::vector {
namespace {

constexpr Types kMovable = k16Bit | k32Bit;
constexpr int64_t kMostCopyStride = 4095, kMostImageExtent = 4095;
constexpr uint32_t kSquareSide = 16;

// Fills the target with element `pick(index)` of `in`, which is not the target's own memory.
template <class Pick>
void permute(Operation& op, const Access& target, const Values& in, Pick pick) {
  Values out = op.output(target);
  if (in.all_defined() && in.element() == 2) {
    for (uint64_t index = 0; index < out.count(); ++index)
      out.data<uint16_t>()[index] = in.data<uint16_t>()[pick(index)];
  } else if (in.all_defined() && in.element() == 4) {
    for (uint64_t index = 0; index < out.count(); ++index)
      out.data<uint32_t>()[index] = in.data<uint32_t>()[pick(index)];
  } else {
    for (uint64_t index = 0; index < out.count(); ++index) out.assign(index, in, pick(index));
  }
  op.store(target, out);
}

// Copies pieces of `src`, each `piece` long, from the byte offsets that `offsets` holds.
void gather(const char* api, const Place& dst, const Region& to, const Place& src, const Region& piece,
            const Place& offsets, const Region& listed, uint32_t base) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& list = op.read("offset", offsets, listed);
    const Access& target = op.write("dst", dst, to);
    if (!op.admit()) return;
    const Values where = op.load(list);
    if (!where.all_defined()) {
      op.require_defined(where, "as an offset");
      return op.store(target, Values(target.elements(), to.element));
    }
    const uint32_t unit = piece.run * piece.element;
    std::vector<int64_t> starts(where.count());
    for (uint64_t index = 0; index < starts.size(); ++index) {
      // Offsets wrap at 32 bits, so a negative one reaches back from the base.
      starts[index] = static_cast<int32_t>(base + where.data<uint32_t>()[index]);
      if (starts[index] % unit) {
        return op.reject("offset %lu is %ld bytes, which is not a multiple of %u", index, starts[index], unit);
      }
    }
    Access& source = op.read("src", src, piece);
    source.starts = std::move(starts);
    if (op.admit()) op.copy(target, source);
  });
}

}  // namespace

void copy_lanes(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src) {
  if (!check_type(api, dst.type, kMovable)) return;
  check_range(api, "dstRepeatSize", dst.repeat, 0, kMostCopyStride);
  check_range(api, "srcRepeatSize", src.repeat, 0, kMostCopyStride);
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty() || lanes.repeats == 0) return;
  if (!grid.counted) report_overlap(api, overlap_of(grid, dst, src), "src");
  issue(api, Pipe::V, [=](Operation& op) {
    const auto name = [&](const char* role, Mode mode, const Strided& operand) -> const Access& {
      if (!grid.counted) return op.add(role, mode, operand.place, grid.region(operand));
      const Strided row{operand.place, operand.type, operand.block, operand.block * grid.blocks(operand.type)};
      Access& access = op.add(role, mode, operand.place, grid.region(row));
      for (int64_t repeat = 0; repeat < lanes.repeats; ++repeat) {
        access.starts.push_back(repeat * operand.repeat * kBlockBytes);
      }
      return access;
    };
    const Access& source = name("src", Mode::Read, src);
    const Access& target = name("dst", Mode::Write, dst);
    if (op.admit()) op.copy(target, source);
  });
}

void broadcast_to_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src) {
  if (!check_type(api, dst.type, kMovable)) return;
  const Grid grid(api, {{UINT64_MAX, UINT64_MAX}, repeats, false}, bits_in(dst.type));
  if (!check_target(api, grid, dst)) return;
  if (dst.place.address == src.address) bad_argument(api, "`dst` and `src` cannot be the same memory");
  const uint32_t element = size_of(dst.type);
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& source = op.read("src", src, span(repeats * kBlocksPerRepeat, element));
    const Access& target = op.write("dst", dst.place, grid.region(dst));
    const int shift = std::countr_zero(kBlockBytes / element);
    if (op.admit()) permute(op, target, op.snapshot(source), [=](uint64_t index) { return index >> shift; });
  });
}

void count_from(const char* api, const Lanes& lanes, const Strided& dst, Scalar start) {
  if (!check_type(api, dst.type, kSignedNumbers)) return;
  const Grid grid(api, lanes, bits_in(dst.type));
  if (!check_target(api, grid, dst)) return;
  pipe_barrier(api, Pipe::V);  // the toolkit builds it in steps, with barriers between them
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& target = op.write("dst", dst.place, grid.region(dst));
    if (!op.admit()) return;
    Values out = op.output(target);
    if (is_float(dst.type)) {
      float base;
      widen(dst.type, &start.bits, &base, 1);
      std::vector<float> values(out.count());
      grid.for_each_lane([&](uint64_t position, uint64_t index) { values[index] = base + position; });
      narrow(dst.type, values.data(), out.data(), out.count());
    } else {
      std::vector<int64_t> values(out.count());
      grid.for_each_lane([&](uint64_t position, uint64_t index) { values[index] = start.bits + position; });
      narrow_integers(dst.type, values.data(), out.data(), out.count(), false);
    }
    op.store(target, out);
  });
}

void gather_elements(const char* api, const Lanes& lanes, const Strided& dst, const Place& src, const Place& offsets,
                     uint32_t base) {
  if (!check_type(api, dst.type, kMovable)) return;
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty()) return;
  gather(api, dst.place, grid.region(dst), src, span(1, size_of(dst.type)), offsets,
         grid.region(sizeof(uint32_t), grid.width * sizeof(uint32_t)), base);
}

void gather_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src, const Place& offsets) {
  if (!check_type(api, dst.type, kMovable)) return;
  const Grid grid(api, {{UINT64_MAX, UINT64_MAX}, repeats, false}, bits_in(DType::U32));
  if (grid.empty()) return;
  const Region to = grid.region({dst.place, DType::U32, std::max<int64_t>(dst.block, 1), dst.repeat});
  gather(api, dst.place, to, src, span(kBlockBytes / to.element, to.element), offsets,
         span(repeats * kBlocksPerRepeat, sizeof(uint32_t)), 0);
}

void transpose_square(const char* api, DType type, const Place& dst, const Place& src) {
  if (!check_type(api, type, k16Bit)) return;
  issue(api, Pipe::V, [=](Operation& op) {
    const Region square = span(kSquareSide * kSquareSide, size_of(type));
    const Access& source = op.read("src", src, square);
    const Access& target = op.write("dst", dst, square);
    if (!op.admit()) return;
    permute(op, target, op.snapshot(source),
            [](uint64_t index) { return index % kSquareSide * kSquareSide + index / kSquareSide; });
  });
}

void transpose_images(const char* api, DType type, const Place& dst, const Place& src, const Place& scratch,
                      const Images& images) {
  if (!check_type(api, type, k8Bit | kMovable) || !images.count || !images.channels || !images.plane) return;
  const uint32_t element = size_of(type);
  check_range(api, "cSize", images.channels, 0, kMostImageExtent);
  check_range(api, "hSize * wSize", images.plane, 0, kMostImageExtent);
  if (images.plane * element % kBlockBytes) {
    bad_argument(api, "`hSize * wSize` is %u bytes, which is not a multiple of %u", images.plane * element,
                 kBlockBytes);
  }
  const uint64_t tiles = images.to_channels_last ? images.channels + 2 : 2 * images.channels + 1;
  const uint64_t tile_bytes = (element == 1 ? 2 : 1) * kSquareSide * kBlockBytes;
  issue(api, Pipe::V, [=](Operation& op) {
    const uint64_t size = uint64_t{images.channels} * images.plane;
    const Access& source = op.read("src", src, span(images.count * size, element));
    const Access& target = op.write("dst", dst, span(images.count * size, element));
    const Access& work = op.write("sharedTmpBuffer", scratch, span(tiles * tile_bytes));
    if (!op.admit()) return;
    if (intersect(source, target)) return op.reject("`dst` and `src` cannot overlap when the layout changes");
    const uint64_t inner = images.to_channels_last ? images.channels : images.plane, outer = size / inner;
    const Values in = op.snapshot(source);
    op.clobber(work);
    permute(op, target, in,
            [=](uint64_t index) { return index / size * size + index % inner * outer + index % size / inner; });
  });
}

BlockList block_list(const uint64_t* addresses, uint32_t stride, bool upper_half) {
  BlockList list{{}, stride, upper_half};
  for (int index = 0; index < kTransposedBlocks; ++index) {
    list.places[index] = place_of(addresses[index], Space::UB);
    list.places[index].tensor = true;
  }
  return list;
}

BlockList block_list(const char* api, const Place& table, uint32_t stride, bool upper_half) {
  uint64_t addresses[kTransposedBlocks];
  for (int index = 0; index < kTransposedBlocks; ++index) {
    addresses[index] = load_scalar(api, table, index * sizeof(uint64_t), sizeof(uint64_t), Cache::Through);
  }
  return block_list(addresses, stride, upper_half);
}

void transpose_blocks(const char* api, DType type, uint32_t repeats, const BlockList& dst, const BlockList& src) {
  if (!check_type(api, type, k8Bit | kMovable) || repeats == 0) return;
  const uint32_t element = std::min(size_of(type), 4u);
  const uint32_t run = std::min(kBlockBytes / element, kSquareSide);
  issue(api, Pipe::V, [=](Operation& op) {
    const auto name = [&](const char* role, Mode mode, const BlockList& list, int index) {
      const int64_t stride = list.stride * kBlockBytes;
      // A single repeat starts one stride on.
      Access& access =
          op.add(role, mode, list.places[index] + (repeats == 1 ? stride : 0), rows(repeats, run, stride, element));
      if (element == 1 && list.upper_half) access.starts = {run};
      return &access;
    };
    const Access *sources[kTransposedBlocks], *targets[kTransposedBlocks];
    for (int index = 0; index < kTransposedBlocks; ++index) sources[index] = name("srcList", Mode::Read, src, index);
    for (int index = 0; index < kTransposedBlocks; ++index) targets[index] = name("dstList", Mode::Write, dst, index);
    if (!op.admit()) return;
    const uint64_t each = uint64_t{repeats} * run;
    Values in(kTransposedBlocks * each, element);
    for (int row = 0; row < kTransposedBlocks; ++row) {
      const Values values = op.load(*sources[row]);
      memcpy(in.data() + row * values.bytes(), values.data(), values.bytes());
      if (values.all_defined()) continue;
      in.origins.resize(in.bytes());
      std::copy(values.origins.begin(), values.origins.end(), in.origins.begin() + row * values.bytes());
    }
    // Column c of the sources is spread over as many target blocks as 16 elements fill.
    const uint32_t parts = kTransposedBlocks / run;
    for (uint32_t block = 0; block < kTransposedBlocks; ++block) {
      permute(op, *targets[block], in, [=](uint64_t index) {
        return (block % parts * run + index % run) * each + index / run * run + block / parts;
      });
    }
  });
}

}  // namespace kernscope::vector
