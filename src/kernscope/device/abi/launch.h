// What the rewriter turns `<<<>>>` and `__global__` into. A kernel called on the host launches itself on the cores.
#pragma once

#include <typeinfo>
#include <utility>

#include "abi/core.h"

namespace kernscope {

struct Kernel {
  const char* name;
  uint8_t cube_cores;  // for each block
  uint8_t vector_cores;
  bool auto_sync;
  bool exclusive;             // `__schedmode__(1)`: it starts only once all its cores are free
  uint32_t most_threads = 0;  // its `__launch_bounds__`, if it states any
#ifdef __clang__
  const char* compiler = "clang " __clang_version__;
#else
  const char* compiler = "g++ " __VERSION__;
#endif
#if defined(KERNSCOPE_TOOLKIT) || defined(KERNSCOPE_TOOLKIT_PTO)
  const char* library = "toolkit";
#else
  const char* library = "kernscope";
#endif
};

using KernelBody = void (*)(void* const* arguments);

struct Extents {
  uint32_t x = 1;
  uint32_t y = 1;
  uint32_t z = 1;
};

// What `<<<>>>` can say on the 950, besides the block count and the stream.
struct Geometry {
  uint64_t dynamic_ub_bytes = 0;
  // Set for a kernel that is all threads. It calls `thread(closure)` once for each of a block's.
  void (*run_threads)(void (*thread)(const void* closure), const void* closure) = nullptr;
  Extents grid = {};
  Extents threads = {};
};
// That of the running launch.
const Geometry& geometry();

// For the next kernel that this thread calls. Without a stream, the host waits for it to end.
void configure_blocks(int64_t blocks);
void configure_on_stream(int64_t blocks, void* stream, const Geometry& geometry = {});
// A source file with mixed kernels is compiled for each kind of core; `key` pairs the two bodies.
bool register_body(const char* key, CoreKind kind, KernelBody body);
void run_kernel(const Kernel& kernel, const char* key, CoreKind kind, KernelBody body, void* const* arguments);

inline void configure_launch(int64_t blocks) { configure_on_stream(blocks, nullptr); }

// The second place is for a size of dynamic UB, or for an L2 descriptor, which no kernel uses.
template <class Second>
void configure_launch(int64_t blocks, Second second, void* stream = nullptr) {
  Geometry geometry;
  if constexpr (std::is_integral_v<Second>) geometry.dynamic_ub_bytes = second;
  configure_on_stream(blocks, stream, geometry);
}

// A launch takes a `void*` for any pointer, since the vendor's host stubs are declared so.
struct AnyPointer {
  template <class T>
  operator T*() const {
    return static_cast<T*>(pointer);
  }

  void* pointer;
};
template <class T>
decltype(auto) launch_argument(T&& value) {
  if constexpr (std::is_same_v<std::remove_cvref_t<T>, void*>) {
    return AnyPointer{value};
  } else {
    return std::forward<T>(value);
  }
}

// A device cannot reach the host's memory, so a host pointer arrives as an address that nothing is mapped at.
uint64_t as_device_sees(uint64_t pointer);

// Pointers inside a structure cannot be told from its numbers, so any word that a core then uses as one is reported.
void note_structure(const void* argument, uint64_t bytes);
void arguments_received();

template <class T>
std::remove_cv_t<T> received(void* argument) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(as_device_sees(*static_cast<uint64_t*>(argument)));
  } else {
    if constexpr (std::is_class_v<T> || sizeof(T) == sizeof(void*)) note_structure(argument, sizeof(T));
    return *static_cast<T*>(argument);
  }
}

template <CoreKind kKind, class Tag, class Call, class... Arguments>
struct Entry {
  static void body(void* const* arguments) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      [](auto... values) {
        arguments_received();
#if __NPU_ARCH__ == 3510
        if (const auto run_threads = geometry().run_threads) {
          const auto thread = [&] { Call{}(values...); };
          return run_threads([](const void* closure) { (*static_cast<decltype(&thread)>(closure))(); }, &thread);
        }
#endif
        Call{}(values...);
      }(received<Arguments>(arguments[kIndex])...);
    }(std::index_sequence_for<Arguments...>{});
  }
  static inline const bool registered = register_body(typeid(Tag).name(), kKind, body);
};

// Cube and vector cores for a kernel that states none. toolchain/core_kinds.py writes them into the object file.
template <class Tag>
inline volatile uint8_t inferred_cores[2] = {0, 1};

// `Tag` is a local struct of the kernel. A lambda may be named differently in the builds for the two kinds of core.
template <CoreKind kKind, bool kStated, class Tag, class Call, class... Arguments>
void launch(Kernel kernel, Call, Arguments&... arguments) {
  if constexpr (!kStated) {
    kernel.cube_cores = inferred_cores<Tag>[0];
    kernel.vector_cores = inferred_cores<Tag>[1];
  }
  using Self = Entry<kKind, Tag, Call, Arguments...>;
  void* const pointers[] = {(void*)&arguments..., nullptr};
  (void)Self::registered;
  run_kernel(kernel, typeid(Tag).name(), kKind, Self::body, pointers);
}

}  // namespace kernscope

// The compiler's built-in variables. They follow the core that is running.
extern "C" {
extern int64_t block_idx;
extern int64_t block_num;
}
