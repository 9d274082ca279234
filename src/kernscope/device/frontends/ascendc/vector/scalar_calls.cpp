// The calls of the 950's scalar unit.
#include "abi/tensor_extras.h"
#include "compute/elementwise.h"
#include "frontends/ascendc/vector/rules.h"
#include "machine/launch.h"

namespace kernscope::vector {

Scalar update(const char* api, Op op, DType type, const void* address, Scalar value, const Scalar* expected) {
  using enum DType;
  Scalar old;
  if (!check_type(api, type, type_set(U32, U64) | (op == Op::Fill ? 0 : type_set(I32, I64, F32)))) return old;
  void* const element = scalar_for_atomic(api, reinterpret_cast<uint64_t>(address), size_of(type));
  if (!element) return old;
  memcpy(&old.bits, element, size_of(type));
  if (!expected || expected->bits == old.bits) evaluate({op, value}, type, element, type, &old.bits, nullptr, 1);
  return old;
}

uint32_t ub_bytes_of_launch(const char* api) {
  if (this_core().launch->geometry.dynamic_ub_bytes) unsupported("`%s` in a launch that sizes a dynamic area", api);
  return capacity_of(Space::UB);
}

}  // namespace kernscope::vector
