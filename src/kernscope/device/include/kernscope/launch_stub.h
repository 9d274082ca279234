// For what the vendor's build puts around a kernel, such as the `aclrtlaunch_NAME` of toolchain/launch_stubs.py.
#pragma once

#include "abi/launch.h"
#include "abi/project.h"
#include "abi/thread_frame.h"

namespace kernscope {

// A pointer stays one, and a struct is copied from where it points.
struct ByPointer {
  const void* pointer;

  template <class T>
  operator T() const {
    if constexpr (std::is_pointer_v<T>) {
      return (T)pointer;
    } else {
      return *static_cast<const T*>(pointer);
    }
  }
};

// An argument that lives until the end of the launch's statement.
template <class T>
struct OwnCopy {
  T held;
  T& value() { return held; }
};
template <class T>
OwnCopy<T> own_copy(T argument) {
  return {argument};
}

inline const void* past_system_workspace(const void* workspace) {
  set_system_workspace((uint8_t*)workspace);
  return user_workspace((uint8_t*)workspace);
}

// For a parameter marked `__kfc_workspace__`. The Matmul object keeps its messages at its start, and the vendor's
// examples write their own data from the parameter on, so it must then point past them.
template <class Pointer>
void take_system_workspace(Pointer& workspace) {
  set_system_workspace((uint8_t*)workspace);
  if constexpr (!std::is_const_v<Pointer>) workspace = (Pointer)user_workspace((uint8_t*)workspace);
}

}  // namespace kernscope
