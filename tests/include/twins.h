// Many faulty kernels and their fixed twins in one program: `program NAME` runs one with `faulty` set, and `program`
// alone runs them all without. tests/kernels.py reads the expectations from the comments.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kBytes = 64 << 10;

// `x` holds the floats 0, 1, 2, ...; `z` holds zeros and is read back; `unset` is undefined and is not read back.
using Launcher = void (*)(GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty);
inline std::map<std::string, Launcher> twins;

#define TWINS_ON(cores, name, blocks)                                                                          \
  __global__ cores void name(GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty);                                \
  const bool name##_listed = twins[#name] = [](GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty) {             \
    name<<<blocks, nullptr, nullptr>>>(x, z, unset, faulty);                                                   \
  };                                                                                                           \
  __global__ cores void name(GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty)
#define TWINS(name, blocks) TWINS_ON(__vector__, name, blocks)
#define HOST_TWINS(name)                                        \
  void name(GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty);  \
  const bool name##_listed = twins[#name] = name;               \
  void name(GM_ADDR x, GM_ADDR z, GM_ADDR unset, bool faulty)

template <class T = float>
__aicore__ GlobalTensor<T> gm(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)address);
  return tensor;
}

// `FreeTensor` takes no temporary.
#define FREE_AT_ONCE(queue, made) [&](auto tensor) { (queue).FreeTensor(tensor); }(made)

template <HardEvent event>
__aicore__ void order() {
  SetFlag<event>(EVENT_ID0);
  WaitFlag<event>(EVENT_ID0);
}

inline GM_ADDR device_bytes(size_t bytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return static_cast<GM_ADDR>(memory);
}

inline void run_twin(Launcher launcher, bool faulty) {
  static float host[kBytes / sizeof(float)];
  for (size_t i = 0; i < std::size(host); ++i) host[i] = i;
  GM_ADDR x = device_bytes(kBytes);
  GM_ADDR z = device_bytes(kBytes);
  GM_ADDR unset = device_bytes(kBytes);
  aclrtMemcpy(x, kBytes, host, kBytes, ACL_MEMCPY_HOST_TO_DEVICE);
  aclrtMemset(z, kBytes, 0, kBytes);
  launcher(x, z, unset, faulty);
  aclrtSynchronizeDevice();
  aclrtMemcpy(host, kBytes, z, kBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  for (GM_ADDR memory : {x, z, unset}) aclrtFree(memory);
}

int main(int count, char** arguments) {
  aclrtSetDevice(0);
  for (const auto& [name, launcher] : twins) {
    if (count == 1 || name == arguments[1]) run_twin(launcher, count > 1);
  }
  aclrtResetDevice(0);
}
