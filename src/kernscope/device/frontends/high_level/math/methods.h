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
  kEndsOpen = 32,   // no barrier follows its last instruction
};

struct Method {
  composite::Split split = {};
  int habits = 0;
};

Method method_of(std::string_view function, const Mapping& mapping);

}  // namespace kernscope::math
