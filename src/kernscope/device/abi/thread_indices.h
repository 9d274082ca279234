// The built-in variables of the 950's threads. Each core has its own, which follow the thread that it is running.
#pragma once

#include <cstdint>

struct dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;

  // A template, so that braces take any integer without narrowing.
  template <class X = uint32_t, class Y = uint32_t, class Z = uint32_t>
    requires requires(X x, Y y, Z z) { static_cast<uint32_t>(x) + static_cast<uint32_t>(y) + static_cast<uint32_t>(z); }
  constexpr dim3(X x = 1, Y y = 1, Z z = 1)
      : x(static_cast<uint32_t>(x)), y(static_cast<uint32_t>(y)), z(static_cast<uint32_t>(z)) {}
};

extern "C" {
extern __thread dim3 threadIdx __attribute__((tls_model("initial-exec")));
extern __thread dim3 blockIdx __attribute__((tls_model("initial-exec")));
extern __thread dim3 blockDim __attribute__((tls_model("initial-exec")));
extern __thread dim3 gridDim __attribute__((tls_model("initial-exec")));
}

inline constexpr int32_t warpSize = 32;
