// How a device goes about each function of single elements: the space that it takes, and the overlaps that it survives.
#pragma once

#include "abi/high_level/math.h"
#include "frontends/high_level/composite/split.h"

namespace kernscope::math {

enum Habit : uint8_t {
  kRereadsFirst = 1,  // it reads that source after it has begun to write the result, so the two cannot be one
  kRereadsSecond = 2,
  kOneInstruction = 4,
  kSpoilsSource = 8,
  kReadsBack = 16,  // the scalar unit takes a sum from the vector unit
  kSelects = 32,    // it loads the compare register
};

// The edges have a letter for each thing touched before the first barrier, and after the last: `x` and `y` for the
// sources, `X` for a write to the first, `z` for the result, `c` for the constants, and a digit for that part of the
// split.
struct Method {
  composite::Split split = {};
  int habits = 0;
  std::string_view opening = "x0";
  std::string_view closing = "";
};

Method method_of(std::string_view function, const Mapping& mapping);
// The temporary bytes that it takes on the 950.
uint64_t space_on_registers(std::string_view function, const Mapping& mapping);

}  // namespace kernscope::math
