// For the `aclrtlaunch_NAME` functions that toolchain/launch_stubs.py adds to the kernels of an `ascendc_library`.
#pragma once

#include "abi/launch.h"
#include "abi/project.h"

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

inline const void* past_system_workspace(const void* workspace) {
  set_system_workspace((uint8_t*)workspace);
  return user_workspace((uint8_t*)workspace);
}

}  // namespace kernscope
