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
  call.use(scratch, scaling.columns * sizeof(float), Need::Maybe);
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
