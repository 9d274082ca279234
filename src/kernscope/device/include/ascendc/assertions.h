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

// The rewriter keeps what this marks in the user's code. In a toolkit's library it names what only a CPU mode has.
#ifdef KERNSCOPE_TOOLKIT
#define KERNSCOPE_USERS_ONLY(...) kernscope_users_only(__VA_ARGS__)
#else
#define KERNSCOPE_USERS_ONLY(...) __VA_ARGS__
#endif

#define ASSERT(...) KERNSCOPE_USERS_ONLY(KERNSCOPE_CHECK(#__VA_ARGS__, __VA_ARGS__))
#define ASCENDC_ASSERT(condition, ...) \
  KERNSCOPE_USERS_ONLY(KERNSCOPE_CHECK_WITH_LOG(#condition, condition, __VA_ARGS__))
#define KERNEL_LOG(level, ...) \
  KERNSCOPE_USERS_ONLY(::kernscope::printing::log_values(#level, __FILE__, __LINE__, __func__, __VA_ARGS__))

#define KERNSCOPE_CHECK(text, ...) \
  (static_cast<bool>(__VA_ARGS__) ? void() : void(::kernscope::printing::FailedCheck("ASSERT", text)))

#define KERNSCOPE_CHECK_WITH_LOG(text, condition, ...)                                  \
  do {                                                                                  \
    if (!(condition)) {                                                                 \
      const ::kernscope::printing::FailedCheck kernscope_check("ASCENDC_ASSERT", text); \
      __VA_ARGS__;                                                                      \
    }                                                                                   \
  } while (0)

namespace AscendC {

inline void Trap() { kernscope::trap("Trap", "the kernel calls `Trap`"); }

}  // namespace AscendC
