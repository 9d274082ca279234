// The words in which front ends and the machine talk to each other.
#pragma once

#include <cstddef>
#include <cstdint>

// For front-end code on hot paths. It touches no device memory itself, so it needs no raw-pointer callbacks.
#define KERNSCOPE_FAST __attribute__((no_sanitize_thread, always_inline)) inline
// For front-end calls that only pass their arguments on.
#define KERNSCOPE_THIN __attribute__((no_sanitize_thread))

namespace kernscope {

enum class DType : uint8_t;  // see numbers.h

enum class Space : uint8_t { None, GM, UB, L1, L0A, L0B, L0C, BT, FB };
inline constexpr int kSpaces = 9;

enum class Pipe : uint8_t { S, V, M, MTE1, MTE2, MTE3, FIX };
inline constexpr int kPipes = 7;

enum class CoreKind : uint8_t { Vector, Cube };

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kBlocksPerRepeat = 8;
inline constexpr uint32_t kRepeatBytes = kBlockBytes * kBlocksPerRepeat;
inline constexpr uint32_t kCacheLineBytes = 64;
inline constexpr int kEventIds = 8;

constexpr uint64_t divide_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return divide_up(value, unit) * unit; }

// An interned call stack with the name of the API at its top. 0 is "nowhere".
using Site = uint32_t;

// Where an operand starts, and what it may reach from there.
struct Place {
  uint64_t address = 0;  // a pointer in GM, a byte offset on chip
  uint32_t begin = 0;    // the on-chip buffer that it was taken from, if `owner` is set
  uint32_t end = 0;
  Site owner = 0;
  uint32_t lease = 0;  // which AllocTensor of its queue slot it came from
  uint16_t slot = 0;   // 0 outside queues
  Space space = Space::None;
  bool tensor = false;  // automatic synchronisation covers tensors, not raw pointers
  DType viewed_as{};    // a GM tensor's element type; opaque where there is no tensor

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

struct Event {
  Pipe source;
  Pipe target;
};

}  // namespace kernscope
