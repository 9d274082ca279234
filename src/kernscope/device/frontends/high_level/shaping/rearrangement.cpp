// Moves a tensor from one layout to another.
#include "abi/high_level/shaping.h"
#include "frontends/high_level/composite/call.h"

namespace kernscope::shaping {
namespace {

using namespace composite;
using Position = std::array<uint64_t, 5>;

uint64_t elements_in(const Axes& axes) {
  uint64_t count = 1;
  for (const Axis& axis : axes) count *= std::max(axis.size, 1U);
  return count;
}

uint64_t offset_of(const Position& position, const Axes& axes) {
  uint64_t offset = 0;
  for (const Axis& axis : axes) {
    if (axis.size) offset = offset * axis.size + position[axis.logical] / axis.step % axis.size;
  }
  return offset;
}

Position position_of(uint64_t index, const Rearrangement& how) {
  Position position = {};
  for (size_t axis = how.shape.size(); axis-- > 0; index /= how.shape[axis]) position[axis] = index % how.shape[axis];
  position[4] = position[1] * how.merged + position[3];
  return position;
}

}  // namespace

void rearrange(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, const Rearrangement& how,
               TypeSet types, bool pads_with_zeros) {
  Call call(api);
  uint64_t count = 1;
  for (const uint32_t extent : how.shape) count *= extent;
  call.require_type(src, types);
  call.require(count != 0, "the shape is empty");
  call.require(count <= elements_in(how.from) && count <= elements_in(how.to), "the two shapes do not agree");
  const Operand source = call.read("src", src, elements_in(how.from));
  const Operand result = call.write("dst", dst, elements_in(how.to));
  call.apart(result, {source});
  call.use(scratch, how.scratch_bytes);
  if (how.begins_with_barrier) {
    call.end_with({.writes = {result}, .space = kAllSpace});
  } else if (how.resets_mask) {
    call.open_with({.writes = {only_if(!pads_with_zeros, result)}, .space = kAllSpace});
  } else if (how.scratch_bytes) {
    call.open_with({.reads = {source}, .space = kAllSpace});
  } else {
    call.open_with({{source}, {result}});
    call.end_with({{source}, {result}});
  }
  call.run_keeping_mask([=](Work& work) {
    Values out = work.room(result);
    if (!pads_with_zeros) out.origins.assign(out.bytes(), kUnwritten);
    for (uint64_t index = 0; index < count; ++index) {
      const Position position = position_of(index, how);
      out.assign(offset_of(position, how.to), work.values(source), offset_of(position, how.from));
    }
    work.put(result, out);
  });
  if (how.resets_mask) leave_mask(UINT64_MAX, UINT64_MAX);
}

}  // namespace kernscope::shaping
