// A piece of user code that runs as one job of the V pipe, on registers or as threads.
//
// It takes one time on V. Its accesses are many and small, so they are merged into runs for each site, and only then
// held against what other pipes and cores have done. Their order among themselves is for each kind of function to
// judge.
#pragma once

#include <vector>

#include "machine/core.h"

namespace kernscope {

struct Finding;

class VectorFunction {
 public:
  // It is the core's `function` for as long as it lives. `issue` comes from `Pipes::start` or `Pipes::perform`.
  VectorFunction(Core& core, const Issue& issue);
  // Hands over what is left.
  virtual ~VectorFunction();
  VectorFunction(const VectorFunction&) = delete;

  // Just before its code goes through a pointer into device memory.
  virtual void raw_access(uint64_t pointer, uint64_t bytes, Mode mode, uint32_t alignment, bool is_volatile) = 0;
  // Adds what only it knows, such as the running thread, to a finding that is about to be published.
  virtual void annotate(Finding&) const {}

  // For an access that has been admitted, just before it is made. `offsets` lie in `memory.padded`.
  void record(Site site, Mode mode, Memory& memory, const Place& place, Range offsets);
  // Orders all that has been recorded against the past, and adds it to that past.
  void hand_over();

  Core& core() const { return core_; }
  const Issue& issue() const { return issue_; }

 protected:
  Core& core_;
  Issue issue_;

 private:
  // The accesses of one site to one buffer.
  struct Trail {
    Site site;
    Mode mode;
    Memory* memory;
    Place place;
    std::vector<Range> runs = {};
    size_t merge_at = 64;

    bool is(Site other, Mode how, const Memory& in, const Place& from) const {
      return site == other && mode == how && memory == &in && place.begin == from.begin;
    }
    void merge();
  };

  Trail& trail_for(Site site, Mode mode, Memory& memory, const Place& place);
  void hand_over(Trail& trail);

  std::vector<Trail> trails_;
  uint32_t recent_[64] = {};  // by a site's low bits, where its trail may be
};

}  // namespace kernscope
