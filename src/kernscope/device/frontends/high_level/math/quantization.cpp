#include "abi/high_level/quantization.h"

#include "frontends/high_level/composite/call.h"

namespace kernscope::math {
namespace {

using namespace composite;

// A coefficient as a function of the element's place.
struct Table {
  Table(Call& call, const char* role, const Coefficient& given, const Scaling& scaling) : given(given) {
    if (!given.source.tensor.given() ||
        !call.require(given.down && given.across, "`%s` has more elements than `src`", role))
      return;
    width = divide_up(scaling.columns, given.across);
    operand = call.read(role, given.source.tensor, {divide_up(scaling.rows, given.down), width, given.pitch});
  }

  Reals values(const Work& work) const {
    if (given.source.tensor.type != DType::U64) return work.reals(operand);
    const Values& words = work.values(operand);  // each has a float in its low half
    Reals found(words.count());
    for (size_t index = 0; index < found.size(); ++index)
      found[index] = {words.data<float>()[2 * index], words.origin(index)};
    return found;
  }

  uint64_t index(uint64_t row, uint64_t column) const { return row / given.down * width + column / given.across; }

  Coefficient given;
  Operand operand = Operand::None;
  uint64_t width = 0;
};

void use_to_quantize(Call& call, const Scaling& scaling, const Scratch& scratch) {
  call.use(scratch, Split{"h"}, scaling.columns);
  // Coefficients that are floats are narrowed to halves where they lie.
  for (const auto& [role, given] : {std::pair{"scale", scaling.scale}, {"offset", scaling.offset}}) {
    const Tensor& tensor = given.source.tensor;
    if (tensor.type == DType::F32) call.spoil(role, {tensor.place, DType::F16}, scaling.columns);
  }
}

// The scales as floats, and then as many rows as fit.
void use_to_dequantize(Call& call, const Scaling& scaling, const Scratch& scratch) {
  const uint64_t scales = round_up(scaling.columns * sizeof(float), kBlockBytes);
  const uint64_t row = scaling.source_pitch * sizeof(float);
  if (row && call.require_space(scratch, scales + row))
    call.use(scratch, scales + row * std::min<uint64_t>(scaling.rows, (scratch.bytes - scales) / row));
}

bool is_transposed(const Scaling& scaling) {
  return scaling.scale.source.tensor.given() && scaling.scale.down == 1 && scaling.scale.across > 1;
}

// With room to spread its coefficients it takes all rows at once. Otherwise halves are computed where they lie, and
// bfloat16_t goes through floats, in rounds of an eighth as many lanes as the space has bytes. True for the first way.
bool use_to_antiquantize(Call& call, const Scaling& scaling, const Scratch& scratch) {
  const bool per_channel = scaling.scale.source.tensor.given();
  const bool transposed = is_transposed(scaling);
  const uint64_t rows = scaling.rows;
  if (scaling.dst.type == DType::F16) {
    const uint64_t spread = 2 * rows * kBlockBytes;
    const bool spreads = transposed && spread <= scratch.bytes;
    call.use(scratch, spreads ? spread : 0);
    return spreads;
  }
  const uint64_t all_at_once = sizeof(float) * (transposed ? 80 * rows : 2 * uint64_t{scaling.columns} + 64 * rows);
  if (per_channel && all_at_once <= scratch.bytes) {
    call.use(scratch, all_at_once);
    return true;
  }
  const uint64_t count = (per_channel ? 1 : rows) * scaling.columns;
  const uint64_t lanes = scratch.bytes / 8;
  call.require_space(scratch, 8 * std::min<uint64_t>(count, kBlockBytes));
  call.require(count <= lanes || lanes % kBlockBytes == 0,
               "its temporary space has %u bytes; unless they are a multiple of 256, its rounds are misaligned",
               scratch.bytes);
  call.use(scratch, std::min(count, lanes) * sizeof(float));
  return false;
}

// Rows whose coefficients cannot be spread are done one by one, and the scalar unit fetches those.
bool fetches_coefficients(const Scaling& scaling, bool all_at_once) {
  if (!is_transposed(scaling)) return false;
  if (scaling.dst.type == DType::F16) return !all_at_once || scaling.columns >= 4096;
  return scaling.columns % 64 || scaling.columns > 2040;
}

}  // namespace

void rescale(const char* api, const Scaling& scaling, const Scratch& scratch) {
  if (scaling.src.type == DType::I4) unsupported("`%s` from int4b_t", api);
  Call call(api);
  call.require(scaling.columns <= scaling.source_pitch, "a row has %u elements, and %u are to be computed",
               scaling.source_pitch, scaling.columns);
  const Operand src = call.read("src", scaling.src, {scaling.rows, scaling.columns, scaling.source_pitch});
  const Table scale(call, "scale", scaling.scale, scaling);
  const Table offset(call, "offset", scaling.offset, scaling);
  const Operand dst = call.write("dst", scaling.dst, {scaling.rows, scaling.columns, scaling.target_pitch});
  if (scaling.offset_first) {
    const bool all_at_once = use_to_antiquantize(call, scaling, scratch);
    const bool fetches = fetches_coefficients(scaling, all_at_once);
    if (fetches) call.open_on_scalar_unit({{scale.operand, offset.operand}});
    if (scaling.dst.type == DType::F16) {
      call.open_with({{src}, {dst}});
    } else {
      const Operand widened = offset.operand == Operand::None ? scale.operand : offset.operand;
      call.open_with(
          {.reads = {only_if(fetches || !all_at_once, src), only_if(!fetches, widened)}, .space = kAllSpace});
    }
  } else if (scaling.src.type == DType::I32) {
    use_to_dequantize(call, scaling, scratch);
    call.open_with({.reads = {scale.operand}, .space = kAllSpace});
  } else {
    use_to_quantize(call, scaling, scratch);
    const bool narrows = scaling.scale.source.tensor.type == DType::F32;
    const bool scales_first = narrows && offset.operand == Operand::None;
    call.open_with({{only_if(!scales_first, src), scale.operand},
                    {only_if(narrows, scale.operand), only_if(narrows, offset.operand)},
                    all_space_if(!scales_first)});
  }
  call.run([=](Work& work) {
    Reals values = work.reals(src);
    const Reals scales = scale.values(work);
    const Reals offsets = offset.values(work);
    // Between half and int8_t, each step is done in half.
    const bool in_half = scaling.dst.type == DType::I8 || (scaling.offset_first && scaling.dst.type == DType::F16);
    const auto rounded = [&](Real value) { return in_half ? Real{half(value.value), value.origin} : value; };
    for (uint64_t at = 0; at < values.size(); ++at) {
      const uint64_t row = at / scaling.columns;
      const uint64_t column = at % scaling.columns;
      const auto shifted = [&](Real x) {
        return rounded(offsets.empty() ? x + rounded({static_cast<float>(scaling.offset.source.number)}).value
                                       : x + rounded(offsets[offset.index(row, column)]));
      };
      const auto scaled = [&](Real x) {
        return rounded(scales.empty() ? x * rounded({static_cast<float>(scaling.scale.source.number)}).value
                                      : x * rounded(scales[scale.index(row, column)]));
      };
      values[at] = scaling.offset_first ? scaled(shifted(values[at])) : shifted(scaled(rounded(values[at])));
    }
    work.put(dst, values);
  });
}

}  // namespace kernscope::math
