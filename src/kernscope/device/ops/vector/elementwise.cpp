// Carries out an element-wise formula on admitted operands, and follows its undefined lanes.
#include "ops/vector/elementwise.h"

#include <optional>

#include "checks/definedness.h"
#include "ops/vector/formulas.h"

namespace kernscope::vector {
namespace {

Origin byte_origin(const Values& values, uint64_t byte) {
  return values.all_defined() ? kDefined : values.origins[byte];
}

// Bit by bit, because these combine the results of comparisons, and a defined bit can decide the result alone.
void inherit_bits(Operation& op, Op logic, Values& out, const Values& a, const Values* b) {
  if (!b) return void(out.origins = a.origins);
  out.origins.resize(out.bytes());
  const uint8_t neutral = logic == Op::And ? 0 : 0xff;
  for (uint64_t byte = 0; byte < out.bytes(); ++byte) {
    const Origin left = byte_origin(a, byte), right = byte_origin(*b, byte);
    if (left == kDefined && right == kDefined) continue;
    const uint8_t in_left = undefined_bits(left), in_right = undefined_bits(right);
    const uint8_t through = (in_left & ~in_right & (b->data<uint8_t>()[byte] ^ neutral)) |
                            (in_right & ~in_left & (a.data<uint8_t>()[byte] ^ neutral));
    const Origin origin = through ? op.combine(left ? left : right, kDefined) : op.combine(left, right);
    out.origins[byte] = in_bits(origin, through | (in_left & in_right));
  }
}

// One byte holds two lanes of int4b_t.
void inherit_nibbles(Operation& op, Values& out, const Values& in) {
  for (uint64_t index = 0; index < out.count(); ++index) {
    const Origin origin = out.count() < in.count() ? op.reduce(in, 2 * index, 2) : in.origin(index / 2);
    out.set_origin(index, whole(origin));
  }
}

void inherit(Operation& op, Op rule, Values& out, const Values& a, const Values* b, const Values* held) {
  if (a.all_defined() && (!b || b->all_defined()) && (!held || held->all_defined())) return;
  if (rule == Op::And || rule == Op::Or || rule == Op::Not) return inherit_bits(op, rule, out, a, b);
  if (out.count() != a.count()) return inherit_nibbles(op, out, a);
  // A source named twice adds nothing.
  op.inherit(out, {&a, b ? b : &a, held ? held : &a});
}

}  // namespace

Values load_beside(Operation& op, const Access& source, const Access& target) {
  const bool coincide =
      source.low == target.low && source.region.element == target.region.element && source.high == target.high;
  return intersect(source, target) && !coincide ? op.snapshot(source) : op.load(source);
}

void carry_out(Operation& op, const Formula& formula, DType target, const Access& dst, DType source, const Access* a,
               const Access* b) {
  std::optional<Values> left, right, held;
  if (a) left = load_beside(op, *a, dst);
  if (b) right = load_beside(op, *b, dst);
  if (reads_target(formula.op)) held = op.load(dst);
  Values out = held ? Values(held->data(), held->count(), held->element()) : op.output(dst);
  if (a) inherit(op, formula.op, out, *left, b ? &*right : nullptr, held ? &*held : nullptr);
  evaluate(formula, target, out.data(), source, a ? left->data() : nullptr, b ? right->data() : nullptr,
           target == DType::I4 ? left->count() : out.count());
  op.store(dst, out);
}

void compute(const char* api, const Formula& formula, const Operand& dst, const Operand* a, const Operand* b) {
  const Operand left = a ? *a : dst, right = b ? *b : dst;
  const bool has_left = a, has_right = b;
  issue(api, Pipe::V, [=](Operation& op) {
    const Access* first = has_left ? &op.read(has_right ? "src0" : "src", left.place, left.region) : nullptr;
    const Access* second = has_right ? &op.read("src1", right.place, right.region) : nullptr;
    const Access& target = op.write("dst", dst.place, dst.region);
    if (op.admit() && target.elements()) carry_out(op, formula, dst.type, target, left.type, first, second);
  });
}

}  // namespace kernscope::vector
