// The rules on arguments that all vector instructions share.
#pragma once

#include "arch/tensor_calls.h"
#include "frontends/ascendc/vector/grid.h"
#include "isa/instruction.h"

namespace kernscope::vector {

// Reports a type that the instruction lacks. The call is still carried out as it was meant, so that nothing follows
// from the one mistake, unless this returns false.
bool check_type(const char* api, DType type, TypeSet allowed);
bool check_types(const char* api, Op op, DType source, DType target);
bool check_range(const char* api, const char* name, int64_t value, int64_t least, int64_t most);
// A call that only moves elements counts a pair of 4-bit floats as one.
inline Strided as_stored(Strided operand) {
  if (bits_in(operand.type) == 4) operand.type = DType::U8;
  return operand;
}
// Reports a block stride of 0 that makes a repeat overwrite itself. False if there is nothing to do.
bool check_target(const char* api, const Grid& grid, const Strided& dst);

enum class Overlap : uint8_t {
  None,
  Safe,     // each repeat reads its source before anything overwrites it
  Partial,  // within a repeat, a block is read and written by different lanes
  Chained,  // a repeat reads what an earlier one wrote
};
Overlap overlap_of(const Grid& grid, const Strided& dst, const Strided& src);
void report_overlap(const char* api, Overlap overlap, const char* role);

// For offset `index` of a gather or scatter of `unit`-byte pieces. False after a finding.
bool check_offset(Execution& run, uint64_t index, uint32_t offset, uint32_t base, uint32_t unit);

// For a gather or broadcast, which may share no memory with its source. A repeat reads `read` bytes and writes
// `written`. It is an error only if a repeat reads what an earlier one wrote, because the vendor's kernels do the rest.
void check_apart(Execution& run, const Access& dst, uint64_t written, const Access& src, uint64_t read);

// Some calls pass values through the toolkit's part of UB. That is not an operand: the toolkit orders its own uses of
// the area, and only data that the user keeps there is at stake.
void spoil_reserved_area(Execution& run, uint64_t bytes);

}  // namespace kernscope::vector
