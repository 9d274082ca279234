// Broadcasting, padding and transposing.
#include "kernscope/high_level/shaping.h"
#include "machine/text.h"
#include "ops/composite/call.h"

namespace kernscope::shaping {

using namespace composite;

void broadcast(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, Broadcasting shapes) {
  Call call(api);
  const bool matrix = shapes.rank == 2;
  call.require((matrix || shapes.rank == 1) && (shapes.axis == 0 || shapes.axis == 1),
               "`dim` is %d and `axis` is %d; `dim` must be 1 or 2, and `axis` 0 or 1", shapes.rank, shapes.axis);
  const uint64_t rows = matrix ? shapes.to[0] : 1, columns = shapes.to[matrix];
  const uint64_t given_rows = matrix ? shapes.from[0] : 1, given_columns = shapes.from[matrix];
  constexpr Types kDocumented = {DType::I8, DType::U8, DType::F16, DType::F32};
  if (bytes_each(src) > sizeof(float) || src.type == DType::I4)
    call.require_type(src, kDocumented);
  else if (!kDocumented.has(src.type))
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

}  // namespace kernscope::shaping
