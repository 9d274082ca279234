// Sorting scores. NaN counts as the greatest, and equal scores keep their order.
#pragma once

#include <span>

#include "arch/element_types.h"
#include "compute/values.h"

namespace kernscope {

// A score in the first four bytes, and its index in the last four.
inline constexpr uint32_t kRecordBytes = 8;
inline constexpr uint32_t kSortedTogether = 32;

// The positions of the scores, best first.
std::vector<uint32_t> ranking(std::span<const float> scores, bool largest_first = true);

// Records, with each `group` of them sorted. One undefined score could land anywhere, so it spoils its whole group.
Values sorted_records(Site site, DType type, const Values& scores, const Values& indices, uint64_t group);

struct SortedList {
  Values records;
  uint64_t next = 0;
  uint64_t end = 0;
};

// Appends records to `merged` from `done` on, until all lists end or one does, and returns how many it then holds. An
// undefined score spoils all that follows its turn.
uint64_t merge(Site site, DType type, std::span<SortedList> lists, bool until_one_ends, Values& merged, uint64_t done);

}  // namespace kernscope
