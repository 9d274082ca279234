// The few words that every layer needs.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kernscope {

// An interned call stack with the name of the API at its top; see call_stacks.h. 0 is "nowhere".
using Site = uint32_t;

constexpr uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return divide_up(value, unit) * unit; }

}  // namespace kernscope
