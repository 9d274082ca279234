// The places in the code at which threads touch memory or wait. Each remembers what makes its next visit cheap.
#pragma once

#include <bit>
#include <deque>
#include <unordered_map>

#include "isa/access.h"
#include "machine/memory.h"

namespace kernscope::simt {

struct ShadowPage;

// One call stack, and one kind of access.
struct Point {
  uint64_t key;  // the same in every block, and in a copy of the process
  Site site;
  uint16_t id;
  Mode mode;
  bool cached;  // it goes through the threads' data cache

  // The buffer that it last reached: `bytes` from the pointer `begin` on. `origin` is the pointer to offset 0.
  uint64_t begin = 0;
  uint64_t bytes = 0;
  uint64_t origin = 0;
  Memory* memory = nullptr;
  Place place = {};

  uint64_t page_number = UINT64_MAX;
  ShadowPage* page = nullptr;

  // Neighbouring threads touch neighbouring bytes, so each thread's first access extends the first run, and so on.
  std::vector<Range> runs = {};
  uint32_t next_run = 0;
  uint32_t turn = 0;
  uint32_t visits = 0;  // in that turn

  bool changes_bytes = false;  // one of its stores has changed bytes that the launch had touched
};

// Of the frames below `base`.
__attribute__((always_inline)) inline uint64_t hash_of_stack(uintptr_t base, uint64_t hash) {
  for (auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); frame < base;) {
    const uintptr_t* record = reinterpret_cast<const uintptr_t*>(frame);
    hash = std::rotl(hash, 19) + record[1] * 0x9e3779b97f4a7c15;
    frame = record[0];
  }
  return hash;
}

class Points {
 public:
  // The caller's. `api` must be a literal.
  __attribute__((always_inline)) Point& at(uintptr_t stack_base, const char* api, Mode mode, bool cached = false) {
    const uint64_t key = hash_of_stack(stack_base, reinterpret_cast<uintptr_t>(api) * 4 + static_cast<int>(mode));
    Point*& recent = recent_[(key ^ key >> 32) % std::size(recent_)];
    if (!recent || recent->key != key) [[unlikely]]
      recent = &find(key, api, mode, cached);
    return *recent;
  }
  Point& operator[](uint16_t id) { return all_[id]; }
  std::deque<Point>& all() { return all_; }

 private:
  Point& find(uint64_t key, const char* api, Mode mode, bool cached);

  Point* recent_[256] = {};
  std::deque<Point> all_;
  std::unordered_map<uint64_t, Point*> by_key_;
};

}  // namespace kernscope::simt
