// The places in the code at which threads touch memory or wait. Each remembers what makes its next visit cheap.
#pragma once

#include <deque>
#include <unordered_map>

#include "abi/thread_frame.h"
#include "isa/access.h"
#include "machine/memory.h"

namespace kernscope::simt {

struct ShadowPage;

// One call stack, and one kind of access.
struct Point {
  // A frame's return address, and how far below `thread_frame` that frame lies.
  struct Frame {
    uintptr_t depth;
    uintptr_t returns_to;
  };

  // Far quicker than a walk of the stack, since no load waits for another.
  bool is_at(uintptr_t frame) const {
    if (thread_frame - frame != frames.front().depth) return false;
    for (const Frame& each : frames) {
      if (reinterpret_cast<const uintptr_t*>(thread_frame - each.depth)[1] != each.returns_to) return false;
    }
    return true;
  }

  uint64_t key = 0;  // the same in every block, and in a copy of the process
  const char* api = nullptr;
  Site site = 0;
  uint16_t id = 0;
  Mode mode = Mode::Read;
  bool cached = false;         // it goes through the threads' data cache
  Point* successor = nullptr;  // the one that came next last time, and most likely will again
  std::vector<Frame> frames = {};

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

  uint32_t alignment = 0;      // that of the struct which it copies, once that has been asked for
  bool changes_bytes = false;  // one of its stores has changed bytes that the launch had touched
};

class Points {
 public:
  // That of the function whose frame this is. `api` must be a literal.
  Point& at(const void* frame, const char* api, Mode mode, bool cached = false) {
    if (Point* point = expected(frame, api, mode)) return visit(*point);
    latest_->successor = &find(reinterpret_cast<uintptr_t>(frame), api, mode, cached);
    return visit(*latest_->successor);
  }
  // The same in two steps, for as long as the points come in the order in which they came before.
  Point* expected(const void* frame, const char* api, Mode mode) const {
    Point* point = latest_->successor;
    return point->api == api && point->mode == mode && point->is_at(reinterpret_cast<uintptr_t>(frame)) ? point
                                                                                                        : nullptr;
  }
  Point& visit(Point& point) { return *(latest_ = &point); }

  Point& operator[](uint16_t id) { return all_[id]; }
  std::deque<Point>& all() { return all_; }

 private:
  Point& find(uintptr_t frame, const char* api, Mode mode, bool cached);

  Point none_{.successor = &none_};
  Point* latest_ = &none_;
  Point* recent_[256] = {};
  std::deque<Point> all_;
  std::unordered_map<uint64_t, Point*> by_key_;
};

// Of the return addresses from `frame` up to `thread_frame`.
uint64_t hash_of_stack(uintptr_t frame, uint64_t hash);

}  // namespace kernscope::simt
