// Broadcasting, padding and masking.
#include "abi/high_level/shaping.h"
#include "compute/numbers.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::shaping {

using namespace composite;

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
  call.apart(result, {source});
  call.use(scratch, kBlockBytes, Need::Maybe);
  call.run([=](Work& work) {
    work.gather(result, source, [=](uint64_t index) {
      return index / columns % given_rows * given_columns + index % columns % given_columns;
    });
  });
}

void pad(const Tensor& dst, const Tensor& src, const Scratch& scratch, Margins margins, float value) {
  Call call("Pad");
  const uint32_t width = margins.left + margins.columns + margins.right;
  call.require(bytes_each(src) == 2 || bytes_each(src) == 4, "on this chip it takes elements of 2 or 4 bytes");
  call.require_whole_blocks("the padded width", src, width);
  const Operand source = call.read("src", src, {margins.rows, margins.columns, margins.pitch});
  const Operand result = call.write("dst", dst, margins.rows * width);
  call.apart(result, {source});
  call.use(scratch, kRepeatBytes, Need::Maybe);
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
}

void unpad(const Tensor& dst, const Tensor& src, const Scratch& scratch, Margins margins) {
  Call call("UnPad");
  const uint32_t lost = margins.left + margins.right;
  const uint32_t width = margins.columns - std::min(lost, margins.columns);
  call.require(width != 0, "it takes %u elements off rows of %u", lost, margins.columns);
  call.require_whole_blocks("the source's width", src, margins.columns);
  const Operand source = call.read("src", src, margins.rows * margins.columns);
  const Operand result = call.write("dst", dst, margins.rows * width);
  call.use(scratch, kRepeatBytes, Need::Maybe);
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
  call.use(scratch, kRepeatBytes, Need::Maybe);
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
