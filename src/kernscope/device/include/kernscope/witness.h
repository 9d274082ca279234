// The driver of a witness run: it starts a kernel's scalar code on made-up arguments, and prints each binding that
// leaves its memory. Every other call into the runtime is linked to a function that does nothing.
#pragma once

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernscope/footprint.h"

extern "C" __attribute__((used, externally_visible)) int64_t kernscope_nothing() { return 0; }

namespace kernscope::footprint {

inline constexpr int kSlots = 64;
inline constexpr uint64_t kMemoryBytes = 1 << 16;
// Its low 32 bits are 0, so that it is harmless where a kernel takes a slot for a number.
inline void* const kMemory = reinterpret_cast<void*>(uint64_t{1} << 40);

struct Attempt {
  int argument;  // the one that gets `value`; -1 is all that memory holds, and -2 every number
  int64_t value;
  uint32_t block;
};
inline Attempt attempt;
inline const int64_t* capacities;

inline uint32_t any_below(uint32_t limit, int) { return KERNSCOPE_BLOCKS ? std::min(attempt.block, limit - 1) : 0; }
inline int64_t any_value() { return 0; }

struct Binding {
  const char* file;
  int line;
  Space space;
  int64_t end;
  int64_t bytes;
};
inline Binding highest_in_ub;
inline bool has_threads;

inline void print(const Binding& binding) {
  dprintf(STDOUT_FILENO, "%d %ld %ld %d %d %ld %u %d %s\n", static_cast<int>(binding.space), binding.end, binding.bytes,
          has_threads, attempt.argument, attempt.value, attempt.block, binding.line, binding.file);
}

inline void reached(const char* file, int line, Space space, int64_t end, int64_t bytes, int64_t limit) {
  if (space == Space::None || (end >= bytes && end <= (limit > 0 ? limit : capacities[static_cast<int>(space)])))
    return;
  print({file, line, space, end, bytes});
  if (space == Space::UB && end > highest_in_ub.end) highest_in_ub = {file, line, space, end, bytes};
}

inline void started_threads() {
  if (!std::exchange(has_threads, true) && highest_in_ub.end) print(highest_in_ub);
}

template <class T>
T argument(int index, bool slots) {
  static int64_t table[kSlots];
  for (int slot = 0; slot < kSlots; ++slot)
    table[slot] = slot == attempt.argument ? attempt.value : reinterpret_cast<int64_t>(kMemory);
  if constexpr (std::is_pointer_v<T>) {
    return static_cast<T>(slots ? table : kMemory);
  } else if constexpr (std::is_class_v<T>) {
    return *static_cast<T*>(kMemory);
  } else {
    return static_cast<T>(index == attempt.argument || attempt.argument == -2 ? attempt.value : 1);
  }
}

template <class... Parameters>
void search(void (*kernel)(Parameters...), bool slots, std::initializer_list<int64_t> values, const int64_t* memories) {
  constexpr int kSlotsTried = 16;
  capacities = memories;
  const auto run = [&](Attempt tried) {
    if (fork()) return void(wait(nullptr));
    attempt = tried;
    const itimerval moment{{}, {0, 20'000}};
    setitimer(ITIMER_PROF, &moment, nullptr);
    void* memory = mmap(kMemory, kMemoryBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    std::fill_n(static_cast<uint32_t*>(memory), kMemoryBytes / 4, tried.argument == -1 ? tried.value : 1);
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      kernel(argument<Parameters>(kIndex, slots)...);
    }(std::index_sequence_for<Parameters...>{});
    _exit(0);
  };
  const uint32_t last = KERNSCOPE_BLOCKS ? KERNSCOPE_BLOCKS - 1 : 0;
  for (uint32_t block = 0; block <= last; block = block < 64 || block == last ? block + 1 : last) run({-3, 0, block});
  for (const int64_t value : values) {
    for (int index = -2; index < (slots ? kSlotsTried : static_cast<int>(sizeof...(Parameters))); ++index)
      run({index, value, last});
  }
}

}  // namespace kernscope::footprint
