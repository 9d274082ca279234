// The `main` of a program that launches one kernel on request. launching/generated_main.py writes the call of `serve`.
#pragma once

#include <type_traits>
#include <utility>

#include "abi/launch.h"
#include "abi/project.h"
#include "isa/numbers.h"

namespace kernscope::serving {

struct Parameter {
  bool pointer;
  DType type;  // of the value, or of what it points to
  uint32_t bytes;
};

using Call = void (*)(void* const* values);
// Calls `caller_site` from the line that declares a parameter, so that findings about its memory point there.
using Declaration = Site (*)();

// Only a program whose kernel may be all threads has one, so that the others need not be linked with that library.
using ConfigureThreads = void (*)(const Geometry&);

Site caller_site();
int serve_requests(int count, char** words, Call call, const Parameter* parameters, const Declaration* declarations,
                   uint32_t arity, ConfigureThreads configure_threads);

template <class T>
Parameter describe() {
  using Element = std::remove_cv_t<std::remove_pointer_t<T>>;
  if constexpr (std::is_class_v<Element>) tilings::used<Element>(nullptr);
  if constexpr (std::is_enum_v<Element>) {
    return {std::is_pointer_v<T>, dtype_of<std::underlying_type_t<Element>>, sizeof(T)};
  } else if constexpr (requires { sizeof(Element); } && !std::is_void_v<Element>) {
    return {std::is_pointer_v<T>, dtype_of<Element>, sizeof(T)};
  } else {
    return {true, DType::Opaque, sizeof(T)};
  }
}

template <class... Parameters>
int serve(int count, char** words, void (*kernel)(Parameters...), const Declaration* declarations,
          ConfigureThreads configure_threads) {
  static const auto entry = kernel;
  const Parameter parameters[] = {describe<std::remove_cvref_t<Parameters>>()..., {}};
  const Call call = [](void* const* values) {
    [&]<size_t... kIndex>(std::index_sequence<kIndex...>) {
      entry(*static_cast<std::remove_cvref_t<Parameters>*>(values[kIndex])...);
    }(std::index_sequence_for<Parameters...>{});
  };
  return serve_requests(count, words, call, parameters, declarations, sizeof...(Parameters), configure_threads);
}

}  // namespace kernscope::serving
