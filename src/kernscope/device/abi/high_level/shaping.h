// High-level functions that move elements without computing on them.
#pragma once

#include <algorithm>
#include <array>

#include "abi/high_level/composite.h"
#include "support/basics.h"

namespace kernscope::shaping {

struct Broadcasting {
  int32_t rank;
  int32_t axis;
  const uint32_t* to;
  const uint32_t* from;
};
void broadcast(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, Broadcasting shapes);

// Rows of `columns` that start `pitch` elements apart gain or lose elements at both ends.
struct Margins {
  uint32_t rows, columns, pitch, left, right;
};
void pad(const Tensor& dst, const Tensor& src, const Scratch& scratch, Margins margins, float value,
         uint64_t planned_bytes);
void unpad(const Tensor& dst, const Tensor& src, Margins margins);
// Padding spreads each of 16 elements over a block, in each half of its space.
inline constexpr uint32_t kPaddingUnit = 2 * 16 * kBlockBytes;

// An axis of a layout: part of a logical axis, `index / step % size`. A step of 1 takes the remainder.
struct Axis {
  uint32_t logical;
  uint32_t size;
  uint32_t step = 1;
};
// The axes from the slowest to the fastest. Sizes of 0 end the list.
using Axes = std::array<Axis, 8>;
struct Rearrangement {
  std::array<uint32_t, 4> shape;
  Axes from, to;
  uint32_t merged = 0;  // logical axis 4 is axis 1 times this, plus axis 3
  uint64_t scratch_bytes = 0;
  bool resets_mask = false;
  bool begins_with_barrier = false;
};
// The temporary bytes for a change between NCDHW and a format in blocks of 16 channels.
constexpr uint64_t space_for_volume(uint64_t batches, uint64_t channels, uint64_t depth, uint64_t plane, bool to_blocks,
                                    bool fractal) {
  const uint64_t channel = 2 * depth * round_up(plane, 16);
  const uint64_t batch = round_up(channels, 16) * channel;
  const uint64_t whole = round_up(batches, 16) * batch;
  if (!fractal) return batch + (to_blocks ? channel : 512);
  if (to_blocks) return whole + std::max(channels * channel, 2 * depth * plane * round_up(batches, 16));
  return batches % 16 || channels % 16 ? 2 * whole : whole;
}
// What `to` holds beyond the shape is padding: zeros, or else undefined.
void rearrange(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch, const Rearrangement& how,
               TypeSet types, bool pads_with_zeros);

// A mask has a row of `mask_pitch` elements for each row of the source, or is one run if that is 0.
struct Masking {
  Tensor mask;
  uint32_t rows, columns, mask_pitch;
  bool by_bits;
  bool keeps_where_set;
  float other;
  float divisor;
  bool selects = false;     // Select, and not DropOut
  bool reuses_mask = true;  // padded rows of the mask are moved together where they lie
  bool has_zeros = false;   // the caller has set up the zeros that a mask of bits chooses from
};
void mask_elements(const char* api, const Tensor& dst, const Tensor& src, const Scratch& scratch,
                   const Masking& masking);

struct TopRows {
  Tensor values, indices, src, given_indices, finished;
  uint32_t rows, columns, pitch, k;
  bool largest;
  bool packed;   // the results' rows are not padded to whole blocks
  bool planned;  // the tiling has been filled in
};
void top_k(const TopRows& call, const Scratch& scratch);

// A score and its index, as Sort leaves them.
inline constexpr uint32_t kSortedPairBytes = 8;
void sort(const Tensor& dst, const Tensor& scores, const Tensor& indices, const Tensor& tmp, int32_t repeats,
          bool full);
void extract(const Tensor& scores, const Tensor& indices, const Tensor& sorted, int32_t repeats);

}  // namespace kernscope::shaping
