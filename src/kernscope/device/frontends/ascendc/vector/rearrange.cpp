#include "abi/rearrange.h"

#include "abi/sync.h"
#include "compute/copy.h"
#include "compute/numbers.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/issue.h"

namespace kernscope::vector {
namespace {

constexpr TypeSet kTooWide = type_set(DType::I64, DType::U64, DType::F64, DType::C64);  // to be transposed
constexpr int64_t kMostCopyStride = 4095;
constexpr int64_t kMostImageExtent = 4095;
constexpr uint32_t kSquareSide = 16;

// Fills the target with element `pick(index)` of `in`, which is not the target's own memory.
template <class Pick>
void permute(Execution& run, Operand target, const Values& in, Pick pick) {
  Values out = run.output(target);
  gather(out, in, pick);
  run.store(target, out);
}

// Copies pieces of `source`, from the byte offsets that `offsets` holds.
void gather_pieces(const char* api, Access dst, const Access& source, Access offsets, uint32_t base,
                   uint64_t repeat_bytes) {
  Instruction instruction(Opcode::Rearrange, Pipe::V);
  const Operand list = instruction.add(std::move(offsets));
  const Operand target = instruction.add(std::move(dst));
  issue(api, std::move(instruction), [=](Execution& run) {
    const Values where = run.load(list);
    if (!run.require_defined(where, "as an offset")) {
      return run.store(target, Values(run[target].elements(), run[target].region.element));
    }
    const uint32_t unit = source.region.run * source.region.element;
    Access pieces = source;
    for (uint64_t index = 0; index < where.count(); ++index) {
      const uint32_t offset = where.data<uint32_t>()[index];
      if (!check_offset(run, index, offset, base, unit)) return;
      pieces.starts.push_back(static_cast<int32_t>(base + offset));
    }
    const Operand picked = run.add(std::move(pieces));
    if (picked == Operand::None) return;
    check_apart(run, run[target], repeat_bytes, run[picked], repeat_bytes);
    run.copy(target, picked);
  });
}

// With a counter mask, Copy takes the count for each repeat.
Access copied_lanes(const char* role, Mode mode, const Grid& grid, int64_t repeats, const Strided& operand) {
  if (!grid.counted) return {role, mode, operand.place, grid.region(operand)};
  const Strided row{operand.place, operand.type, operand.block, operand.block * grid.blocks(operand.type)};
  Access access{role, mode, operand.place, grid.region(row)};
  for (int64_t repeat = 0; repeat < repeats; ++repeat) access.starts.push_back(repeat * operand.repeat * kBlockBytes);
  return access;
}

void copy_first(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src) {
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty()) return;
  report_overlap(api, overlap_of(grid, dst, src), "src");
  Instruction copy(Opcode::Copy, Pipe::V);
  copy.read("src", src.place, grid.region(src));
  copy.write("dst", dst.place, grid.region(dst));
  issue(api, std::move(copy));
}

}  // namespace

void copy_lanes(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src) {
  if (!check_type(api, dst.type, tensor_calls().moved)) return;
  if (bits_in(dst.type) == 4) return copy_lanes(api, lanes, as_stored(dst), as_stored(src));
  if (dst.repeat == kPacked) return copy_first(api, lanes, dst, src);
  if (bits_in(dst.type) == 8 && !lanes.counted && calls_use_registers()) {
    // A repeat has more lanes than the mask register has bits.
    if (!lanes.from_argument || !lanes.named || (lanes.mask[0] & (lanes.mask[0] + 1)))
      unsupported("`%s` of 8-bit elements by a mask of bits", api);
    return copy_lanes(api, {{std::min<uint64_t>(lanes.named, kRepeatBytes), 0}, lanes.repeats, true}, dst, src);
  }
  check_range(api, "dstRepeatSize", dst.repeat, 0, kMostCopyStride);
  check_range(api, "srcRepeatSize", src.repeat, 0, kMostCopyStride);
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty() || lanes.repeats == 0) return;
  if (!grid.counted) report_overlap(api, overlap_of(grid, dst, src), "src");
  Instruction copy(Opcode::Copy, Pipe::V);
  copy.add(copied_lanes("src", Mode::Read, grid, lanes.repeats, src));
  copy.add(copied_lanes("dst", Mode::Write, grid, lanes.repeats, dst));
  issue(api, std::move(copy));
}

void broadcast_to_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src) {
  if (!check_type(api, dst.type, tensor_calls().moved)) return;
  const Grid grid(api, {{UINT64_MAX, UINT64_MAX}, repeats, false}, bits_in(dst.type));
  if (!check_target(api, grid, dst)) return;
  const uint32_t element = size_of(dst.type);
  Instruction broadcast(Opcode::Rearrange, Pipe::V);
  const Operand source = broadcast.read("src", src, span(repeats * kBlocksPerRepeat, element));
  Region blocks = rows(kBlocksPerRepeat, kBlockBytes / element, dst.block * kBlockBytes, element);
  blocks.axes[1] = {grid.repeats, (dst.repeat == kPacked ? kBlocksPerRepeat : dst.repeat) * kBlockBytes};
  const Operand target = broadcast.write("dst", dst.place, blocks);
  const int shift = std::countr_zero(kBlockBytes / element);
  issue(api, std::move(broadcast), [=](Execution& run) {
    check_apart(run, run[target], kRepeatBytes, run[source], kBlocksPerRepeat * element);
    permute(run, target, run.snapshot(source), [=](uint64_t index) { return index >> shift; });
  });
}

void gather_elements(const char* api, const Lanes& lanes, const Strided& dst, const Place& src, const Place& offsets,
                     uint32_t base) {
  if (!check_type(api, dst.type, tensor_calls().moved)) return;
  const Grid grid(api, lanes, bits_in(dst.type));
  if (grid.empty()) return;
  const uint64_t active = grid.counted ? grid.width : std::popcount(grid.mask[0]) + std::popcount(grid.mask[1]);
  gather_pieces(api, writing("dst", dst.place, grid.region(dst)), reading("src", src, span(1, size_of(dst.type))),
                reading("offset", offsets, grid.region(sizeof(uint32_t), grid.width * sizeof(uint32_t))), base,
                active * size_of(dst.type));
}

void gather_first(const char* api, uint32_t count, const Strided& dst, const Place& src, const Place& offsets,
                  uint32_t base) {
  if (count == 0) return;
  if (calls_use_registers()) return gather_elements(api, first(count), dst, src, offsets, base);
  require_normal_mode(api);
  const uint32_t width = kRepeatBytes / size_of(dst.type);
  if (count / width > kMostRepeats) {
    bad_argument(api,
                 "`count` is %u, and the toolkit keeps its %u repeats in 8 bits; gather at most %ld elements at a time",
                 count, count / width, (kMostRepeats + 1) * width - 1);
  }
  gather_elements(api, {{count, 0}, 1, true}, dst, src, offsets, base);
  set_mask(count % width ? count % width : width);
}

void gather_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src, const Place& offsets) {
  if (!check_type(api, dst.type, tensor_calls().moved)) return;
  const Grid grid(api, {{UINT64_MAX, UINT64_MAX}, repeats, false}, bits_in(DType::U32));
  if (grid.empty()) return;
  const Region to = grid.region({dst.place, DType::U32, std::max<int64_t>(dst.block, 1), dst.repeat});
  gather_pieces(api, writing("dst", dst.place, to), reading("src", src, span(kBlockBytes / to.element, to.element)),
                reading("offset", offsets, span(repeats * kBlocksPerRepeat, sizeof(uint32_t))), 0, kRepeatBytes);
}

void transpose_square(const char* api, DType type, const Place& dst, const Place& src) {
  if (!check_type(api, type, k16Bit)) return;
  const Region square = span(kSquareSide * kSquareSide, size_of(type));
  Instruction transpose(Opcode::Rearrange, Pipe::V);
  const Operand source = transpose.read("src", src, square);
  const Operand target = transpose.write("dst", dst, square);
  issue(api, std::move(transpose), [=](Execution& run) {
    permute(run, target, run.snapshot(source),
            [](uint64_t index) { return index % kSquareSide * kSquareSide + index / kSquareSide; });
  });
}

void transpose_images(const char* api, DType type, const Place& dst, const Place& src, const Place& scratch,
                      const Images& images) {
  if (!check_type(api, type, k8Bit | (tensor_calls().moved & ~kTooWide)) || !images.count || !images.channels ||
      !images.plane)
    return;
  const uint32_t element = size_of(type);
  check_range(api, "cSize", images.channels, 0, kMostImageExtent);
  check_range(api, "hSize * wSize", images.plane, 0, kMostImageExtent);
  if (images.plane * element % kBlockBytes) {
    bad_argument(api, "`hSize * wSize` is %u bytes, which is not a multiple of %u", images.plane * element,
                 kBlockBytes);
  }
  const uint64_t tiles = images.to_channels_last ? images.channels + 2 : 2 * images.channels + 1;
  const uint64_t tile_bytes = (element == 1 ? 2 : 1) * kSquareSide * kBlockBytes;
  const uint64_t size = uint64_t{images.channels} * images.plane;
  const uint64_t inner = images.to_channels_last ? images.channels : images.plane;
  const uint64_t outer = size / inner;
  Instruction transpose(Opcode::Library, Pipe::V);
  const Operand source = transpose.read("src", src, span(images.count * size, element));
  const Operand target = transpose.write("dst", dst, span(images.count * size, element));
  if (images.channels == 1) {  // the two layouts are the same
    transpose.opcode = Opcode::Copy;
    return issue(api, std::move(transpose));
  }
  const Operand work = transpose.write("sharedTmpBuffer", scratch, span(tiles * tile_bytes));
  issue(api, std::move(transpose), [=](Execution& run) {
    if (intersect(run[source], run[target]))
      return run.reject("`dst` and `src` cannot overlap when the layout changes");
    if (intersect(run[work], run[source]) || intersect(run[work], run[target]))
      return run.reject("`sharedTmpBuffer` cannot overlap `dst` or `src`");
    const Values in = run.snapshot(source);
    run.clobber(run[work]);
    permute(run, target, in,
            [=](uint64_t index) { return index / size * size + index % inner * outer + index % size / inner; });
  });
  pipe_barrier(api, Pipe::V);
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
  // The toolkit packs the addresses into the start of the table, which is then of no use for a second call.
  Instruction packing(Opcode::Clobber, Pipe::S);
  packing.write("the list of addresses", table, span(kTransposedBlocks, sizeof(uint16_t)));
  issue(api, std::move(packing));
  return block_list(addresses, stride, upper_half);
}

uint64_t* address_register(int number) {
  constexpr int kRegisters = 8;
  struct AddressRegisters {
    uint64_t addresses[(kRegisters + 1) * kAddressesPerRegister] = {};
  };
  return this_core().local<AddressRegisters>().addresses + number % kRegisters * kAddressesPerRegister;
}

void load_address_register(const char* api, int number, const Place& table) {
  Instruction load(Opcode::Library, Pipe::V);
  const Operand source =
      load.add(reading("src", table, span(kAddressesPerRegister, sizeof(uint16_t))).aligned_to(kBlockBytes / 2));
  issue(api, std::move(load), [=](Execution& run) {
    const Values blocks = run.load(source);
    if (!run.require_defined(blocks, "as an address")) return;
    for (int index = 0; index < kAddressesPerRegister; ++index) {
      address_register(number)[index] = blocks.data<uint16_t>()[index] * kBlockBytes;
    }
  });
  await_result(api);
}

void transpose_blocks(const char* api, DType type, uint32_t repeats, const BlockList& dst, const BlockList& src) {
  if (!check_type(api, type, k8Bit | (tensor_calls().moved & ~kTooWide)) || repeats == 0) return;
  const uint32_t element = std::min(size_of(type), 4u);
  const uint32_t width = std::min(kBlockBytes / element, kSquareSide);
  Instruction transpose(Opcode::Rearrange, Pipe::V);
  const auto add_blocks = [&](const char* role, Mode mode, const BlockList& list) {
    const int64_t stride = list.stride * kBlockBytes;
    for (const Place& place : list.places) {
      // A single repeat starts one stride on.
      Access block{role, mode, place + (repeats == 1 ? stride : 0), rows(repeats, width, stride, element)};
      if (element == 1 && list.upper_half) block.starts = {width};
      transpose.add(std::move(block));
    }
  };
  add_blocks("srcList", Mode::Read, src);
  add_blocks("dstList", Mode::Write, dst);
  issue(api, std::move(transpose), [=](Execution& run) {
    const uint64_t each = uint64_t{repeats} * width;
    Values in(kTransposedBlocks * each, element);
    for (int row = 0; row < kTransposedBlocks; ++row) {
      copy_bytes(in, row * each * element, run.load(static_cast<Operand>(row)), 0, each * element);
    }
    // Column c of the sources is spread over as many target blocks as 16 elements fill.
    const uint32_t parts = kTransposedBlocks / width;
    for (uint32_t block = 0; block < kTransposedBlocks; ++block) {
      permute(run, static_cast<Operand>(kTransposedBlocks + block), in, [=](uint64_t index) {
        const uint64_t row = block % parts * width + index % width;
        return row * each + index / width * width + block / parts;
      });
    }
  });
}

}  // namespace kernscope::vector
