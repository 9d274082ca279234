// What the framework around an operator hands to its kernel: the tiling key, the tiling data and the workspace.
#pragma once

#include <type_traits>

#include "isa/place.h"

namespace kernscope {

inline constexpr uint64_t kSystemWorkspaceBytes = 16 << 20;

void set_tiling_key(uint64_t key);
uint64_t tiling_key();
bool tiling_key_is(uint64_t key);

// `to` is zeroed, after a finding, if the bytes are not there.
void copy_tiling(const char* api, void* to, const void* from, uint64_t bytes);

// From here until `withdraw_workspace`, the system workspace is ours to supply, and the kernel's own argument is
// already the user's part, as in an operator project. `user` may be null.
void provide_workspace(uint8_t* user);
void withdraw_workspace();
void set_system_workspace(uint8_t* workspace);
uint8_t* system_workspace();
uint8_t* user_workspace(uint8_t* workspace);

// The launcher looks for these functions in the debug information, to learn the tiling structs and their layouts.
namespace tilings {
template <class T>
void registered(T*) {}
template <class T>
void used(T*) {}
}  // namespace tilings

// Finds the `assume` that footprint/instrumenting.py writes for the values given by flag.
struct Given {};

template <class T>
void read_tiling(const char* api, T& to, const void* from) {
  copy_tiling(api, const_cast<void*>(static_cast<const void*>(&to)), from, sizeof(T));
#ifdef KERNSCOPE_FOOTPRINT
  assume(Given{}, const_cast<std::remove_const_t<T>&>(to));
#endif
}

}  // namespace kernscope

#define KERNSCOPE_STRING(...) #__VA_ARGS__
#define KERNSCOPE_JOINED(a, b) a##b
#define KERNSCOPE_UNIQUE(count) KERNSCOPE_JOINED(kernscope_mark_, count)
// Leaves a fact in the preprocessed text for launching/declarations.py. The compiler ignores it.
#define KERNSCOPE_DECLARE(...) _Pragma(KERNSCOPE_STRING(kernscope __VA_ARGS__))
#define KERNSCOPE_MARK_TILING(how, ...) \
  __attribute__((used)) static constexpr auto KERNSCOPE_UNIQUE(__COUNTER__) = &::kernscope::tilings::how<__VA_ARGS__>
