// On-chip buffers and the queues that hand them from pipe to pipe.
#pragma once

#include "isa/place.h"

namespace kernscope {

// The calling line, as a default argument. Only the footprint analysis needs it: a run has the call stack.
struct Where {
#ifdef KERNSCOPE_FOOTPRINT
  constexpr Where(const char* file = __builtin_FILE(), int line = __builtin_LINE()) : file(file), line(line) {}

  const char* file;
  int line;
#endif
};

// A kernel that does not state its cores gets those whose units it calls. These calls stand for the use of a memory.
inline void uses_vector_core() {}
inline void uses_cube_core() {}

template <Space kSpace>
void uses_core_with() {
  if constexpr (kSpace == Space::UB) uses_vector_core();
  if constexpr (kSpace > Space::UB) uses_cube_core();
}

// A buffer at a given offset, owned by the calling line.
Place fixed_buffer(const char* api, Space space, uint64_t offset, uint64_t bytes, Where where = {});
// Storage that the compiler would place, such as a `__ubuf__` array. One `key` is given one buffer in a block.
Place static_buffer(Space space, uint64_t bytes, uint32_t alignment, const void* key, Where where);

// Hands out one stretch of a memory in call order. `end` is 0 when the stretch runs to the end of the memory.
struct Arena {
  uint32_t begin = 0;
  uint32_t next = 0;
  uint32_t end = 0;
};
Place carve(const char* api, Arena& arena, Space space, uint64_t bytes, Where where);

// From `offset` to the end of the memory.
Place rest_of_memory(const char* api, Space space, uint64_t offset);

// The block's latest TPipe.
void*& current_tpipe();
// A TPipe's life. `begin_tpipe` is false, after a finding, if another one is in use.
bool begin_tpipe(const void* tpipe);
void destroy_tpipe(const void* tpipe);
void destruct_tpipe(const void* tpipe);
// Numbers the block's TPipes from 1, and gives 0 for any other object. Both end the run after its destructor.
uint32_t live_tpipe(const void* tpipe);
void require_tpipe_of_buffer(uint32_t number);

// A TPipe or a pool keeps a record of each buffer, in an array of `most`.
void take_records(const void* owner, uint32_t count, uint32_t most, bool is_pool);
#ifdef QBUF_MAX_LEN
inline constexpr uint32_t kTPipeRecords = QBUF_MAX_LEN;
#else
inline constexpr uint32_t kTPipeRecords = 64;
#endif

// Kept with the buffer, so that it travels through a queue.
int32_t& user_tag(const Place& tensor);

struct Queue {
  static constexpr int kMostBuffers = 64;

  Event filled;  // EnQue sets it and DeQue waits for it; S to S stands for no flag
  Event freed;   // FreeTensor sets it and the next AllocTensor of that buffer waits for it
  int32_t depth;
  uint16_t first_slot = 0;
  uint8_t buffers = 0;
  uint8_t cursor = 0;
  uint8_t head = 0;
  uint8_t queued = 0;
  uint8_t order[kMostBuffers] = {};
};

// Gives the queue its next buffer, on behalf of the TPipe or pool `owner`.
void add_queue_buffer(const char* api, Queue& queue, const Place& buffer, const void* owner);
Place alloc_tensor(Queue& queue);
void enqueue(Queue& queue, const Place& tensor, Event filled);
// For a library whose queue would lose a tensor at the next `EnQue`: ends the run if it is full.
void require_room(const Queue& queue);
Place dequeue(Queue& queue);
// False, after a finding, if it was not held.
bool free_tensor(Queue& queue, const Place& tensor);
// The queue's buffer at that address, as it is lent now; one with no slot if there is none.
Place queue_buffer_at(const Queue& queue, uint64_t address);
bool has_idle_buffer(const Queue& queue);
void await_freed_buffers(const char* api, const Queue& queue);
// Waits for the free flags of all of `owner`'s queue buffers, and ends their life.
void retire_buffers(const char* api, const void* owner);

}  // namespace kernscope
