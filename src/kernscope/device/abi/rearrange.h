// Moving elements about within UB: broadcasts, gathers, transposes and sorts.
#pragma once

#include "abi/lanes.h"

namespace kernscope::vector {

// With counted lanes, the count is that of each repeat.
void copy_lanes(const char* api, const Lanes& lanes, const Strided& dst, const Strided& src);
void broadcast_to_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src);
void count_from(const char* api, uint32_t count, const Strided& dst, Scalar start);
void count_from(const char* api, const Mask& mask, int64_t repeats, const Strided& dst, Scalar start);
// `offsets` holds a uint32_t byte offset into `src` for each lane, or for each block.
void gather_elements(const char* api, const Lanes& lanes, const Strided& dst, const Place& src, const Place& offsets,
                     uint32_t base);
// Ascend C's `count` form, which is whole repeats and then a tail.
void gather_first(const char* api, uint32_t count, const Strided& dst, const Place& src, const Place& offsets,
                  uint32_t base);
void gather_blocks(const char* api, int64_t repeats, const Strided& dst, const Place& src, const Place& offsets);

void transpose_square(const char* api, DType type, const Place& dst, const Place& src);
// NCHW to NHWC or back; `plane` is H * W.
struct Images {
  uint32_t count;
  uint32_t channels;
  uint32_t plane;
  bool to_channels_last;
};
void transpose_images(const char* api, DType type, const Place& dst, const Place& src, const Place& scratch,
                      const Images& images);

inline constexpr int kTransposedBlocks = 16;
struct BlockList {
  Place places[kTransposedBlocks];
  uint32_t stride;  // between repeats, in blocks
  bool upper_half;  // for 8-bit elements
};
// From 16 addresses, which `addresses` points to or `table` holds in UB.
BlockList block_list(const uint64_t* addresses, uint32_t stride, bool upper_half);
BlockList block_list(const char* api, const Place& table, uint32_t stride, bool upper_half);
inline constexpr int kAddressesPerRegister = 8;
// The addresses of that register, followed by those of the next.
uint64_t* address_register(int number);
// `table` holds the addresses in blocks, 16 bits each.
void load_address_register(const char* api, int number, const Place& table);
void transpose_blocks(const char* api, DType type, uint32_t repeats, const BlockList& dst, const BlockList& src);

// Sorted lists are 8-byte records, a score and then an index, with the greatest score first.
void sort_groups(const char* api, DType type, int64_t repeats, const Place& dst, const Place& scores,
                 const Place& indices);
inline constexpr int kMergedLists = 4;
struct Merge {
  Place lists[kMergedLists];
  uint16_t lengths[kMergedLists];
  uint32_t valid;  // a bit for each list
  bool until_one_ends;
  int64_t repeats;
};
void merge_sorted(const char* api, DType type, const Place& dst, const Merge& merge);
// How many records the last merge took from each list: 16 bits each, the first list lowest.
uint64_t merged_counts(const char* api);

}  // namespace kernscope::vector
