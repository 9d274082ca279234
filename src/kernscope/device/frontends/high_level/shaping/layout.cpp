// Broadcasting, padding and masking.
#include "abi/high_level/shaping.h"
#include "compute/numbers.h"
#include "frontends/high_level/composite/call.h"
#include "machine/compare_register.h"

namespace kernscope::shaping {

using namespace composite;

namespace {

// A column is spread over blocks, some rows at a time. Rows that are not whole blocks are built there too.
void use_to_spread_column(Call& call, const Scratch& scratch, uint64_t taken, uint64_t rows, uint64_t row_bytes,
                          uint64_t lanes) {
  const uint64_t built = row_bytes % kBlockBytes ? round_up(row_bytes, kBlockBytes) : 0;
  const uint64_t round = lanes * (kBlockBytes + built);
  if (!call.require_space(scratch, taken + round)) return;
  const uint64_t fitting = (scratch.bytes - taken) / round * round;
  call.use(scratch, taken + std::min(fitting, round_up(rows, 8) * kBlockBytes + rows * built));
}

// The mask is widened to halves, after the room for its rows without their padding.
void use_to_select(Call& call, const Scratch& scratch, uint64_t count, uint64_t packed_mask) {
  const Split split = {.parts = "h", .head = static_cast<uint32_t>(packed_mask) + kRepeatBytes};
  if (!call.require_space(scratch, split.least())) return;
  call.use(scratch, packed_mask + std::max<uint64_t>(kRepeatBytes, 2 * std::min(split.lanes_in(scratch.bytes), count)));
}

// DropOut by bits takes its zeros from the compare register. It loads them there unless it is told that they are.
void take_zeros(const char* api, const Tensor& src, bool loaded) {
  if (!this_core().has(Pipe::V)) return;
  this_core().pipes.in_turn(Pipe::V, [=] {
    CompareRegister& held = compare_register();
    const std::byte* scalar = held.value.data();
    if (loaded && !held.is_set) {
      bad_argument(api, "with `isInitBitMode` it reads the compare register, which %s", held.why_unset().c_str());
    } else if (loaded && std::count(scalar, scalar + bytes_each(src), std::byte{}) != bytes_each(src)) {
      bad_argument(api, "with `isInitBitMode` the compare register must hold zeros, and it holds something else");
    }
    if (!loaded) held = {.is_set = true};
  });
}

}  // namespace

void broadcast(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, Broadcasting shapes) {
  Call call(api);
  const bool matrix = shapes.rank == 2;
  call.require((matrix || shapes.rank == 1) && (shapes.axis == 0 || shapes.axis == 1),
               "`dim` is %d and `axis` is %d; `dim` must be 1 or 2, and `axis` 0 or 1", shapes.rank, shapes.axis);
  const uint64_t rows = matrix ? shapes.to[0] : 1;
  const uint64_t columns = shapes.to[matrix];
  const uint64_t given_rows = matrix ? shapes.from[0] : 1;
  const uint64_t given_columns = shapes.from[matrix];
  constexpr TypeSet kDocumented = k8Bit | kHalfOrFloat;
  if (bytes_each(src) > sizeof(float) || src.type == DType::I4)
    call.require_type(src, kDocumented);
  else if (!contains(kDocumented, src.type))
    call.discourage("%s is not among its element types on this chip", name_of(src.type));
  const bool trivial = given_rows * given_columns == 1 || (given_rows == rows && given_columns == columns);
  const bool along_axis =
      shapes.axis == 0 ? given_rows == 1 && given_columns == columns : given_rows == rows && given_columns == 1;
  call.require(trivial || along_axis, "shape {%lu, %lu} does not broadcast to {%lu, %lu} along axis %d", given_rows,
               given_columns, rows, columns, shapes.axis);
  if (!trivial && shapes.axis == 0) call.require_whole_blocks("srcShape[1]", src, columns);
  const Operand source = call.read("src", src, given_rows * given_columns);
  const Operand result = call.write("dst", dst, rows * columns);
  // A row that is repeated below itself survives, and the vendor's rms_norm relies on that.
  if (trivial || shapes.axis == 0) {
    call.better_apart(result, source);
  } else {
    call.apart(result, {source});
  }
  // Bytes are widened to halves first.
  const uint64_t width = std::max(bytes_each(src), 2U);
  const uint64_t widened =
      bytes_each(src) == 1 ? 2 * (round_up(given_rows * given_columns, 16) + round_up(rows * columns, 16)) : 0;
  if (trivial || shapes.axis == 0) {
    call.use(scratch, widened + (trivial ? 0 : kBlockBytes));
  } else {
    use_to_spread_column(call, scratch, widened, rows, columns * width, kBlockBytes / width);
  }
  if (given_rows * given_columns == 1 && rows * columns > 1) {
    call.synchronize(Events::ThereAndBack);
    if (widened) call.open_with({.reads = {source}, .space = kAllSpace});
  } else {
    const bool spreads_column = !trivial && !widened && shapes.axis == 1;
    const Operand first = spreads_column ? call.graze("src", src, round_up(rows, 8)) : Operand::None;
    call.open_with({{only_if(widened || trivial || spreads_column, source), first},
                    {only_if(trivial && !widened, result)},
                    kAllSpace});
  }
  call.run([=](Work& work) {
    work.gather(result, source, [=](uint64_t index) {
      return index / columns % given_rows * given_columns + index % columns % given_columns;
    });
  });
}

void pad(const Tensor& dst, const Tensor& src, const Scratch& scratch, Margins margins, float value,
         uint64_t planned_bytes) {
  Call call("Pad");
  const uint32_t width = margins.left + margins.columns + margins.right;
  call.require(bytes_each(src) == 2 || bytes_each(src) == 4, "on this chip it takes elements of 2 or 4 bytes");
  call.require_whole_blocks("the padded width", src, width);
  const Operand source = call.read("src", src, {margins.rows, margins.columns, margins.pitch});
  const Operand result = call.write("dst", dst, margins.rows * width);
  call.apart(result, {source});
  // Rows of whole blocks are copied, and the end of each last block is filled.
  const bool copies = whole_blocks(src, margins.pitch);
  call.require(copies || planned_bytes, "the tiling has no rounds; it needs %u bytes of temporary space", kPaddingUnit);
  call.use(scratch, copies ? 0 : planned_bytes);
  const Operand whole_rows = call.graze("src", src, margins.rows * margins.pitch);
  call.open_with({{only_if(copies, whole_rows)}, {only_if(copies, result)}, kAllSpace});
  call.end_with({.writes = {result}, .space = kAllSpace});
  call.run([=](Work& work) {
    Values out = work.room(result);
    Values filler(1, out.element());
    narrow(dst.type, &value, filler.data(), 1);
    for (uint64_t at = 0; at < out.count(); ++at) {
      const uint64_t column = at % width - margins.left;
      column < margins.columns ? out.assign(at, work.values(source), at / width * margins.columns + column)
                               : out.assign(at, filler, 0);
    }
    work.put(result, out);
  });
  const uint64_t lanes = per_block(src);
  leave_mask(low_bits(lanes) & ~low_bits(copies ? lanes - std::min<uint64_t>(lanes, margins.right) : 0), 0);
}

void unpad(const Tensor& dst, const Tensor& src, Margins margins) {
  Call call("UnPad");
  const uint32_t lost = margins.left + margins.right;
  const uint32_t width = margins.columns - std::min(lost, margins.columns);
  call.require(width != 0, "it takes %u elements off rows of %u", lost, margins.columns);
  call.require_whole_blocks("the source's width", src, margins.columns);
  const Operand source = call.read("src", src, margins.rows * margins.columns);
  const Operand result = call.write("dst", dst, margins.rows * width);
  call.open_with({{source}, {result}});
  call.end_with({{source}, {result}});
  call.run([=](Work& work) {
    work.gather(result, source, [=](uint64_t at) { return at / width * margins.columns + margins.left + at % width; });
  });
}

void mask_elements(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch,
                   const Masking& masking) {
  Call call(api);
  call.require_type(src, kHalfOrFloat);
  const uint64_t count = uint64_t{masking.rows} * masking.columns;
  const uint64_t lanes = masking.by_bits ? 8 : 1;
  const uint64_t run = masking.mask_pitch ? masking.columns : count;
  const uint64_t width = divide_up(run, lanes);
  call.require(!masking.mask_pitch || width <= masking.mask_pitch, "`maskLastAxis` is %u, and a row needs %lu",
               masking.mask_pitch, width);
  const Operand source = call.read("src", src, count);
  const Operand mask =
      call.read("mask", masking.mask, {masking.mask_pitch ? masking.rows : 1, width, masking.mask_pitch});
  const Operand result = call.write("dst", dst, count);
  call.apart_or_same(result, {source});
  const bool repacks = masking.mask_pitch > width && masking.rows > 1;
  const uint64_t packed_mask = round_up(count * bytes_each(masking.mask), kBlockBytes);
  if (masking.selects) {
    use_to_select(call, scratch, count, repacks && !masking.reuses_mask ? packed_mask : 0);
  } else if (masking.by_bits) {
    call.use(scratch, masking.has_zeros ? 0 : kRepeatBytes);
  } else {
    call.use(scratch, Split{src.type == DType::F16 ? "h" : "hf"}, count);
  }
  if (masking.selects) {
    call.spoil_compare_register();
  } else if (masking.by_bits) {
    take_zeros(api, src, masking.has_zeros);
    call.open_with({{only_if(masking.has_zeros, source), only_if(masking.has_zeros, mask)},
                    {only_if(masking.has_zeros, result)},
                    kAllSpace});
  } else {
    // Rows of bytes are packed where they lie.
    const bool packs = masking.mask_pitch != 0;
    call.open_with({{mask}, {only_if(packs, mask)}, all_space_if(!packs)});
  }
  if (repacks && masking.reuses_mask) call.spoil("mask", masking.mask + width, (masking.rows - 1) * width, 1);
  call.run([=](Work& work) {
    Reals values = work.reals(source);
    const Reals marks = work.reals(mask);
    for (uint64_t at = 0; at < count; ++at) {
      const Real mark = marks[at / run * width + at % run / lanes];
      const bool set = masking.by_bits ? static_cast<int>(mark.value) >> at % run % lanes & 1 : mark.value != 0;
      const Real chosen = set == masking.keeps_where_set ? values[at] / masking.divisor : Real{masking.other};
      values[at] = {chosen.value, mark.origin ? merge(mark.origin, values[at].origin) : chosen.origin};
    }
    work.put(result, values);
  });
}

}  // namespace kernscope::shaping
