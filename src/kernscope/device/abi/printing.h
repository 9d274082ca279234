// What a kernel prints. The calls leave as records, and the Python side makes a board's text of them.
#pragma once

#include <initializer_list>
#include <type_traits>

#include "abi/core.h"
#include "abi/small_floats.h"

namespace kernscope::printing {

// One argument of printf, widened as a device widens it.
struct Argument {
  enum class Kind : uint8_t { Integer, Float, Pointer, String };

  Kind kind = Kind::Integer;
  uint64_t bits = 0;

  template <class T>
  KERNSCOPE_FAST static Argument of(T value) {
    if constexpr (std::is_same_v<T, char*> || std::is_same_v<T, const char*>) {
      return {Kind::String, reinterpret_cast<uint64_t>(value)};
    } else if constexpr (std::is_pointer_v<T>) {
      return {Kind::Pointer, reinterpret_cast<uint64_t>(value)};
    } else if constexpr (std::is_floating_point_v<T> || dtype_of<T> == DType::F16 || dtype_of<T> == DType::BF16) {
      return {Kind::Float, std::bit_cast<uint32_t>(static_cast<float>(value))};
    } else if constexpr (is_small_float(dtype_of<T>) && bits_of<T> == 8) {
      return {Kind::Float, std::bit_cast<uint32_t>(decode_small_float(dtype_of<T>, value.bits))};
    } else if constexpr (std::is_enum_v<T> || std::is_convertible_v<T, int64_t>) {
      return {Kind::Integer, static_cast<uint64_t>(static_cast<int64_t>(value))};
    } else {
      return {};
    }
  }
};

using Arguments = std::initializer_list<Argument>;

struct Assertion {
  const char* api;
  const char* expression;
  const char* file;
  int line;
  const char* function;
};

struct Dump {
  Place start;  // of the tensor
  DType dtype;
  uint32_t element;  // bytes
  uint32_t desc;
  uint64_t count;
  uint64_t offset = 0;
  uint64_t stated_size = UINT64_MAX;  // what GetSize gives, in elements
  uint32_t rank = 0;
  const uint32_t* extents = nullptr;
};

void print(const char* api, const char* format, Arguments arguments);
void dump(const char* api, const Dump& request);
void time_stamp(const char* api, uint32_t desc);
// `format` may be null. With `live` unset a board would have skipped the check, so the run goes on.
void fail(const Assertion& assertion, bool live, const char* format, Arguments arguments);

// The vendor's CPU mode alone has these: a log line, and a check whose message is what is logged while it fails.
void log(const char* level, const char* file, int line, const char* function, const char* format, ...);
struct FailedCheck {
  FailedCheck(const char* api, const char* expression);
  ~FailedCheck();

  const char* api;
  const char* expression;
};

// What C's varargs need in place of the device's own number types.
template <class T>
KERNSCOPE_FAST auto promoted(T value) {
  if constexpr (dtype_of<T> == DType::F16 || dtype_of<T> == DType::BF16) {
    return static_cast<double>(static_cast<float>(value));
  } else {
    return value;
  }
}

template <class... Args>
void log_values(const char* level, const char* file, int line, const char* function, const char* format, Args... args) {
  log(level, file, line, function, format, promoted(args)...);
}

// Each source file has its own, which ascendc/debug_switches.h sets from its macros.
[[maybe_unused]] static bool dumps_on = true;
[[maybe_unused]] static bool time_stamps_on = false;

}  // namespace kernscope::printing
