// The latest instructions of each core, and the buffers, for the HTML report. Kept only when that is asked for.
#pragma once

#include <deque>
#include <initializer_list>

#include "machine/clock.h"

namespace kernscope {

struct Step {
  enum Kind : uint8_t { kWork, kSet, kWait };

  Time time;
  Site site;
  Pipe pipe;
  Kind kind = kWork;
  Pipe peer = Pipe::S;  // the flag's other end
  uint8_t id = 0;
};

struct Timeline {
  void add(const Step& step);

  std::deque<Step> steps;
};

struct Marked {
  uint32_t core;
  Step step;
};

// The cores of a race, up to the moment when it was found.
void send_race_timeline(std::initializer_list<Marked> sides);
// Every core of the first launch.
void send_launch_timeline();
void send_buffer(const Place& buffer);

}  // namespace kernscope
