// A function on registers, as one job of the V pipe.
#pragma once

#include <cstdint>

namespace kernscope::reg {

enum class Entry : uint8_t { Skipped, Outermost, Nested };

// A cube core skips it. Only the outermost is ended.
Entry begin_function(const char* api);
void end_function();

// Whether V stands behind a wait that nothing has released yet.
bool must_hold_function();
// Queues it behind that wait. `run` is called once.
void hold_function(const char* api, void (*run)(void*), void* closure);

// The ways in which a function reaches UB, as bits of a set.
enum Traffic : uint8_t { kVectorStore = 1, kVectorLoad = 2, kScalarStore = 4, kScalarLoad = 8 };
// Later accesses of the kinds `later` wait for all earlier ones of the kinds `earlier`.
void memory_barrier(const char* api, uint8_t earlier, uint8_t later);

// The AR register. These work outside a function too.
void clear_squeezed_bytes();
int64_t read_squeezed_bytes();

}  // namespace kernscope::reg
