// Asks what a value decides, by running a thread on in copies of the process, each with other bytes in its place.
//
// Threads keep their values in registers, which we cannot follow. So this is how an undefined value that is only
// copied, or never used, is told from one that steers the thread; and a poll from a volatile read of data.
#pragma once

#include <functional>
#include <vector>

#include "support/basics.h"

namespace kernscope::simt {

struct Influence {
  // A store by the same thread, whose bytes depend on the value.
  struct Store {
    uint64_t point;    // its key
    uint32_t skipped;  // how many stores are made there first
    uint32_t bytes;    // a bit for each
    bool copied;
  };

  // It decides a branch or an address, or reaches further than `stores` can say.
  bool steers = false;
  bool branches = false;  // the first of those
  std::vector<Store> stores;

  bool any() const { return steers || !stores.empty(); }
};

// `give` fills the value with one byte. The thread is followed for `most_accesses`. In the copies, this returns with
// `probe` set, and the caller goes on.
Influence influence_on(uint32_t thread, uint32_t most_accesses, const std::function<void(uint8_t)>& give);

// What the block tells a copy.
class Probe {
 public:
  struct Log;
  Probe(Log& log, uint32_t thread, uint32_t most_accesses) : log_(log), thread_(thread), left_(most_accesses) {}

  void on_access(uint32_t thread, uint64_t point, uint64_t pointer, uint64_t bytes, bool stores);
  // From then on the other threads of its warp may have the value too.
  void on_warp_call(uint32_t thread);
  void on_pause(uint32_t thread);
  void on_end(uint32_t thread, bool last_of_its_warp);
  // The latest store has been made.
  void settle();
  [[noreturn]] void finish();

 private:
  bool follows(uint32_t thread) const;

  Log& log_;
  uint32_t thread_;
  uint32_t left_;
  bool shared_ = false;
  struct {
    uint64_t point = 0, pointer = 0, bytes = 0;
    bool own = false;
  } store_;
};

extern Probe* probe;

}  // namespace kernscope::simt
