#include "frontends/reg/elements.h"

#include <numeric>

namespace kernscope::reg {
namespace {

template <class WriteOne>
void write_halves(Shape shape, Register* target, const Values& result, WriteOne write_one) {
  const Values halves = viewed_as(result, step_of(shape));
  for (uint32_t part = 0; part < 2; ++part) {
    Result values(step_of(shape));
    rearrange(values, halves, [=](uint32_t lane) { return 2 * lane + part; });
    write_one(target[part], values);
  }
}

}  // namespace

Values viewed_as(const Values& values, uint32_t element) {
  Values view(values.data(), values.bytes() / element, element);
  view.origins = values.origins;
  return view;
}

void forget_spare_lanes(Values& values, const Predicate& lanes) {
  if (lanes.origin != kDefined) return;
  const uint32_t used = lanes.reach(kRegisterBytes / values.count()) * values.element();
  const auto first = values.origins.begin();
  if (std::accumulate(first, first + used, kDefined, std::bit_or<Origin>()) == kDefined) values.origins.clear();
}

Values read_pair(Call& call, Shape shape, const Register* source) {
  Values joined(lanes_of(shape), size_of(shape.type));
  Values halves = viewed_as(joined, step_of(shape));
  for (uint32_t part = 0; part < 2; ++part) {
    rearrange(halves, call.read(source[part], step_of(shape)),
              [=](uint32_t index) { return index % 2 == part ? index / 2 : kStays; });
  }
  joined.origins = std::move(halves.origins);
  return joined;
}

void write(Call& call, Shape shape, Register* target, const Values& result) {
  if (shape.registers == 1) return call.write(*target, result);
  write_halves(shape, target, result, [&](Register& part, const Values& values) { call.write(part, values); });
}

void write(Call& call, Shape shape, Register* target, const Values& result, const Predicate& lanes, Merge merge) {
  if (shape.registers == 1) return call.write(*target, result, lanes, merge);
  write_halves(shape, target, result,
               [&](Register& part, const Values& values) { call.write(part, values, lanes, merge); });
}

bool takes(const Call& call, TypeSet types, Shape shape) {
  const char* name = about(shape.type).cpp_name;
  if (!contains(types, shape.type)) {
    bad_argument(call.api(), "it takes no register of %s", name);
    return false;
  }
  if (shape.registers == 1 || contains(kIntegers64 | kComplex, shape.type)) return true;
  bad_argument(call.api(), "`RegTraitNumTwo` is for 64-bit and complex elements, not for %s", name);
  return false;
}

}  // namespace kernscope::reg
