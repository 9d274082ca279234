// Every mutant of a program is compiled into it, and MUTANT in the environment turns one on.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <type_traits>

namespace mutation {

// With no mutant chosen, each that is reached adds its number to the file that REACHED names.
__attribute__((no_sanitize("thread"))) inline bool on(int number) {
  static const char* chosen = getenv("MUTANT");
  static bool reached[1 << 16];
  if (chosen) return atoi(chosen) == number;
  if (!reached[number]) {
    FILE* file = fopen(getenv("REACHED"), "a");
    fprintf(file, "%d\n", number);
    fclose(file);
  }
  reached[number] = true;
  return false;
}

// 32 is whole blocks whether it counts bytes or elements, so no mutant is caught by its alignment alone.
constexpr int kStep = 32;

template <class Size>
Size smaller(int number, Size size) {
  return size > kStep && on(number) ? size - kStep : size;
}

template <class Length>
Length longer(int number, Length length) {
  if constexpr (std::is_integral_v<Length>) {
    length += kStep * on(number);
  } else if constexpr (requires { length.blockLen; }) {
    length.blockLen += kStep * on(number);
  } else if constexpr (requires { length.dValue; }) {
    length.dValue += kStep * on(number);
  }
  return length;
}

// The count is the same once the call has narrowed it.
template <class Length>
auto past_32_bits(int number, Length length) {
  if constexpr (std::is_integral_v<Length>) {
    return length + (static_cast<unsigned long>(on(number)) << 32);
  } else {
    return length;
  }
}

template <class Tensor>
std::remove_cvref_t<Tensor> shifted(int number, Tensor&& tensor) {
  return on(number) ? tensor[kStep] : tensor;
}

}  // namespace mutation
