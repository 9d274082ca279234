// Assertions. They are live, as in the vendor's CPU mode.
#pragma once

#include "abi/printing.h"

namespace kernscope::printing {

template <class... Args>
static void fail_with(const Assertion& assertion, const char* format = nullptr, Args... args) {
  fail(assertion, dumps_on, format, {Argument::of(args)...});
}

}  // namespace kernscope::printing

// ascendc/debug_switches.h makes `assert` and `ascendc_assert` of this.
#define KERNSCOPE_ASSERT(api, text, condition, ...)                                                \
  (static_cast<bool>(condition) ? void()                                                           \
                                : ::kernscope::printing::fail_with({api, text, __FILE__, __LINE__, \
                                                                    __PRETTY_FUNCTION__} __VA_OPT__(, ) __VA_ARGS__))

#define ASSERT(...) \
  (static_cast<bool>(__VA_ARGS__) ? void() : void(::kernscope::printing::FailedCheck("ASSERT", #__VA_ARGS__)))

#define ASCENDC_ASSERT(condition, ...)                                                        \
  do {                                                                                        \
    if (!(condition)) {                                                                       \
      const ::kernscope::printing::FailedCheck kernscope_check("ASCENDC_ASSERT", #condition); \
      __VA_ARGS__;                                                                            \
    }                                                                                         \
  } while (0)

#define KERNEL_LOG(level, ...) ::kernscope::printing::log_values(#level, __FILE__, __LINE__, __func__, __VA_ARGS__)

namespace AscendC {

inline void Trap() { kernscope::trap("Trap", "the kernel calls `Trap`"); }

}  // namespace AscendC
