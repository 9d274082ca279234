// What code that runs as threads can ask of the machine. `api` is the name that a finding will use for the call.
#pragma once

#include "abi/core.h"
#include "abi/thread_indices.h"

namespace kernscope::simt {

// The code of each thread. It may run after its caller has returned, so `closure` is copied if need be.
struct Body {
  void (*run)(const void* closure);
  const void* closure;
  uint64_t closure_bytes;
};

// For the next kernel that this thread calls, which is all threads.
void configure_grid(dim3 grid, dim3 threads, uint64_t dynamic_ub_bytes, void* stream);
// One job of the V pipe.
void call_threads(const char* api, dim3 threads, Body body);
// The rewriter puts these at the start of a function that has `__launch_bounds__` or `__maxnreg__`.
void bound_threads(int64_t most);
void bound_registers(int64_t most);

void synchronize(const char* api);
enum class Scope : uint8_t { Block, Device };
void fence(const char* api, Scope scope);
// The rewriter puts these around each round of a loop that holds a warp call, so that its threads can be kept together.
void begin_round();
void end_round();
// Where `extern __ubuf__` arrays lie.
void* dynamic_ub();
// An instruction that does nothing.
void idle();

enum class WarpOp : uint8_t { Ballot, Active, All, Any, Index, Up, Down, Xor, Add, Max, Min };
// Waits for the other active threads of the warp. `operand` is a shuffle's lane or distance.
uint64_t warp_call(const char* api, WarpOp op, DType type, uint64_t bits, int64_t operand = 0,
                   int32_t width = warpSize);
int32_t lane();

enum class AtomicOp : uint8_t { Add, Sub, Exchange, Max, Min, Increment, Decrement, CompareSwap, And, Or, Xor };
struct AtomicCall {
  const char* api;
  AtomicOp op;
  DType type;
  uint32_t bytes;  // twice the type's for a pair
  uint64_t operand;
  uint64_t expected;
};
// Gives the old value.
uint64_t atomic(const volatile void* address, const AtomicCall& call);

// Accesses to GM that say how they use the threads' data cache.
void load(const char* api, Cache cache, void* to, const volatile void* from, uint32_t bytes);
void store(const char* api, Cache cache, volatile void* to, const void* from, uint32_t bytes);
// Drops the line at `address`, or every line if it is null.
void invalidate(const char* api, const volatile void* address);

// GM, UB, or None for a thread's own stack.
Space space_of(const volatile void* pointer);

}  // namespace kernscope::simt
