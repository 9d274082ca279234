// Every mutant of a program is compiled into it, and MUTANT in the environment turns one on.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <type_traits>

namespace mutation {

// With no mutant chosen, each that is reached adds its number to the file that REACHED names.
__attribute__((no_sanitize("thread"))) inline bool on(int number) {
  static const char* chosen = getenv("MUTANT");
  static const int chosen_number = chosen ? atoi(chosen) : -1;
  static bool reached[1 << 16];
  if (chosen) return chosen_number == number;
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
decltype(auto) shifted(int number, Tensor&& tensor) {
  using Plain = std::decay_t<Tensor>;
  if constexpr (std::is_pointer_v<Plain>) {
    return Plain(tensor + kStep * on(number));
  } else if constexpr (requires { Plain(tensor[kStep]); }) {
    return Plain(on(number) ? tensor[kStep] : tensor);
  } else {
    return static_cast<Tensor&&>(tensor);
  }
}

// The mask of the last round then enables every lane.
inline unsigned& no_tail(int number, unsigned& left) {
  if (on(number)) left = 1 << 30;
  return left;
}

template <class Atomic, class Pointer, class Value>
auto add(int number, Atomic atomic, Pointer target, Value value) {
  if (!on(number)) return atomic(target, value);
  const auto old = *target;
  *target = old + value;
  return decltype(atomic(target, value))(old);
}

}  // namespace mutation
