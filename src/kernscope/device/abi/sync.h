// Ordering work between pipes and between cores. A flag or barrier on a pipe that this core lacks is ignored.
#pragma once

#include "isa/place.h"

namespace kernscope {

void set_flag(const char* api, Event event, int id);
void wait_flag(const char* api, Event event, int id);
// A set and its wait inside an Ascend C call. It borrows the lowest free id, as `FetchEventID` does.
void order_pipes(const char* api, Event event);
// The same order, where a device uses no id that the kernel could be holding.
void order_pipes_privately(const char* api, Event event);
void pipe_barrier(const char* api, Pipe pipe);
void drain_pipes();
// Waits for this core's scalar stores.
void drain_stores();

int free_event_id(const char* api, Event event);
int take_event_id(const char* api, Event event);
void release_event_id(Event event, int id);
void release_event_ids();

// A lock holds its pipe until the unlock before it, in program order, has run.
void lock_mutex(const char* api, Pipe pipe, uint32_t id);
void unlock_mutex(const char* api, Pipe pipe, uint32_t id);
uint8_t take_mutex_id(const char* api);
void release_mutex_id(const char* api, uint32_t id);

// `mode` 0 joins all cores of the caller's kind, 1 the vector cores of a group, 2 a cube core and its vector cores.
void cross_core_set(const char* api, int mode, Pipe pipe, int id);
void cross_core_wait(const char* api, int id);
void sync_all(bool vector_cores_only);

// Counted signals and meetings, named by the GM workspace that the API keeps them in.
struct Signal {
  uint64_t workspace;
  uint64_t index;
};
void post_signal(const char* api, Signal signal, Pipe pipe);
void await_signal(const char* api, Signal signal);
// Takes those that have been posted, and waits for none.
void take_signals(const char* api, Signal signal);
void await_signal_taken(const char* api, Signal signal);
void meet(const char* api, Signal signal, uint32_t cores);

}  // namespace kernscope
