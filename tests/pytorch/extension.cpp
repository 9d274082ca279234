// A binding that setuptools builds, for a kernel that CMake has built.
#include <pybind11/pybind11.h>

#include "acl/acl.h"
#include "torch_npu/csrc/core/npu/NPUStream.h"

extern "C" void launch_add(float* x, float* y, float* z, uint32_t count);

// `to` gets twice the first 8 floats of each row of 16.
void double_left_half(uintptr_t to, uintptr_t from, uint32_t rows) {
  auto* z = reinterpret_cast<float*>(to);
  aclrtMemcpy2dAsync(z, 32, reinterpret_cast<float*>(from), 64, 32, rows, ACL_MEMCPY_DEVICE_TO_DEVICE,  // copies
                     c10_npu::getCurrentNPUStream());
  launch_add(z, z, z, rows * 8);
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("double_left_half", double_left_half); }
