// Where an operand lies.
#pragma once

#include "arch/element_types.h"
#include "arch/hardware.h"
#include "support/attributes.h"

namespace kernscope {

// Where an operand starts, and what it may reach from there.
struct Place {
  uint64_t address = 0;  // a pointer in GM, a byte offset on chip
  uint32_t begin = 0;    // the on-chip buffer that it was taken from, if `owner` is set
  uint32_t end = 0;
  Site owner = 0;
  uint32_t lease = 0;  // which AllocTensor of its queue slot it came from
  uint16_t slot = 0;   // 0 outside queues
  Space space = Space::None;
  bool tensor = false;              // automatic synchronisation covers tensors, not raw pointers
  DType viewed_as = DType::Opaque;  // a GM tensor's element type; opaque where there is no tensor
  uint8_t position = UINT8_MAX;     // a local tensor's TPosition, which only the front end reads

  KERNSCOPE_FAST Place operator+(int64_t bytes) const {
    Place moved = *this;
    moved.address += bytes;
    return moved;
  }
};

struct Axis {
  uint64_t count = 1;
  int64_t stride = 0;  // bytes
};

// The elements of an operand in order: `run` adjacent ones, repeated along each axis, innermost first.
struct Region {
  uint32_t element = 1;  // bytes
  uint64_t run = 0;
  Axis axes[3] = {};
  uint64_t limit = UINT64_MAX;  // only this many elements, counted before masking
  bool masked = false;          // `mask` has a bit for each element of one pass along the first axis
  uint64_t mask[2] = {};
};

}  // namespace kernscope
