// Loads and stores between UB and registers. `element` is always a size in bytes.
#pragma once

#include "abi/reg/registers.h"

namespace kernscope::reg {

using Address = const volatile void*;

// How elements in memory map to lanes.
enum class Spread : uint8_t {
  Plain,
  Single,      // one element: a load copies it to every lane, and a store takes the first lane whatever the mask
  Double,      // a lane is twice an element's size: a load fills it up with zeros, and a store takes its low half
  Quadruple,   // or four times
  Twice,       // each element goes to two lanes
  EveryOther,  // of twice a register's length
  Block,       // 32 bytes go to every block
  PerBlock,    // each of eight elements fills a block
  Alternate,   // elements alternate between two registers. A store ignores its mask
  Halves,      // the same for the halves of wide elements, where the mask counts
};

struct Layout {
  Spread spread;
  uint8_t element;  // in memory
};

// `second` is null unless the layout has two registers.
void load(const char* api, Register& first, Register* second, Address from, Layout layout);
void store(const char* api, Address to, const Register& first, const Register* second, const Mask& mask, Layout layout);

// The register's eight blocks lie `stride` blocks apart.
void load_blocks(const char* api, Register& target, Address from, uint16_t stride, const Mask& mask, uint32_t element);
void store_blocks(const char* api, Address to, const Register& source, uint16_t stride, const Mask& mask,
                  uint32_t element);

// `bytes` in memory stand for the mask's 32: fewer repeat or drop bits, and so do more.
void load_mask(const char* api, Mask& target, Address from, uint32_t bytes);
void store_mask(const char* api, Address to, const Mask& source, uint32_t bytes);

// The sizes of an element in memory, of a lane of the data (both registers together), and of an index.
struct IndexedLayout {
  uint8_t element;
  uint8_t lane;
  uint8_t index;
};

void gather_elements(const char* api, Register& first, Register* second, Address base, const Register& indices,
                     const Mask& mask, IndexedLayout layout);
void scatter_elements(const char* api, Address base, const Register& first, const Register* second,
                      const Register& indices, const Mask& mask, IndexedLayout layout);
void gather_blocks(const char* api, Register& target, Address base, const Register& offsets, const Mask& mask);

// The part of a 32-byte block that one unaligned access leaves for the next.
struct Carry {
  KERNSCOPE_FAST Carry() {}  // NOLINT(modernize-use-equals-default): `{}` must not clear all of it

  enum class State : uint8_t { Empty, Loaded, ToStore } state = State::Empty;
  uint8_t count;     // of the bytes to store
  uint32_t site;     // of the call that left them
  uint64_t pointer;  // to the block that was loaded, or to the first byte to store
  Lineage lineage;
  const void* source;  // the register that they came from
  uint8_t bytes[32];   // that were loaded
};

void prime_unaligned(const char* api, Carry& carry, Address from, uint32_t element);
// The next load is expected `advance` bytes on. With no `carry` it needs no priming.
void load_unaligned(const char* api, Register& first, Register* second, Carry* carry, Address from, uint32_t element,
                    uint64_t advance);
// With no `carry` it needs no flush.
void store_unaligned(const char* api, Address to, const Register& first, const Register* second, Carry* carry,
                     uint32_t element, uint64_t count);
// Stores a bit for each lane.
void store_mask_unaligned(const char* api, Address to, const Mask& source, Carry& carry, uint32_t element);
// Stores what the last `Squeeze` kept, at the offset in AR.
void store_squeezed(const char* api, Address base, const Register& source, Carry& carry, uint32_t element,
                    bool advances);
// `end` is where the last store ended.
void flush_unaligned(const char* api, Address end, Carry& carry);
void flush_squeezed(const char* api, Address base, Carry& carry);

}  // namespace kernscope::reg
