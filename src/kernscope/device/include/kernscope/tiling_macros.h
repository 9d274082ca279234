// What an operator project's build gives its kernels: tiling data and tiling keys.
#pragma once

#include "abi/project.h"
#include "abi/serving.h"

#define REGISTER_TILING_DEFAULT(...)            \
  KERNSCOPE_DECLARE(default_tiling __VA_ARGS__) \
  using kernscope_default_tiling = __VA_ARGS__; \
  KERNSCOPE_MARK_TILING(registered, __VA_ARGS__);
#define REGISTER_TILING_FOR_TILINGKEY(expression, ...) KERNSCOPE_MARK_TILING(used, __VA_ARGS__);
#define REGISTER_NONE_TILING

#define KERNSCOPE_GET_TILING(api, type, name, source) \
  type name;                                          \
  ::kernscope::tilings::used(&name);                  \
  ::kernscope::read_tiling(api, name, (const void*)(source));
#define GET_TILING_DATA(name, source) KERNSCOPE_GET_TILING("GET_TILING_DATA", kernscope_default_tiling, name, source)
#define GET_TILING_DATA_WITH_STRUCT(type, name, source) \
  KERNSCOPE_GET_TILING("GET_TILING_DATA_WITH_STRUCT", type, name, source)
#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, source) \
  type* name = (type*)(source);                             \
  ::kernscope::tilings::used(name);
#define GET_TILING_DATA_MEMBER(type, member, name, source) \
  decltype(type::member) name;                             \
  ::kernscope::tilings::used((type*)nullptr);              \
  ::kernscope::read_tiling("GET_TILING_DATA_MEMBER", name, (const char*)(source) + __builtin_offsetof(type, member));
#define COPY_TILING_WITH_STRUCT(type, source, name)                                                    \
  type name##_copy;                                                                                    \
  ::kernscope::read_tiling("COPY_TILING_WITH_STRUCT", name##_copy, ::kernscope::tiling_place(source)); \
  type* name = &name##_copy;
#define COPY_TILING_WITH_ARRAY(type, count, source, name)                                 \
  type name##_copy[count];                                                                \
  ::kernscope::read_tiling("COPY_TILING_WITH_ARRAY", name##_copy, (const void*)(source)); \
  auto* name = &name##_copy;

// The key is read at run time, so that one build serves them all. A source that needs it at compile time is built
// again for each key, with these defined anew.
#ifndef TILING_KEY_VAR
#define TILING_KEY_VAR (::kernscope::tiling_key())
#define TILING_KEY_IS(key) (::kernscope::tiling_key_is(key))
#else
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#endif
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))
#define KERNEL_TASK_TYPE(key, type) KERNSCOPE_DECLARE(task_type(key, #type))

// The vendor's build then runs the operator's deterministic branch, if the framework asks for it.
#define ENABLE_DETERMINISTIC() static_cast<void>(0)

// The vendor's build generates this beside the tiling structs.
inline void copy_data_align64(void* to, const void* from, uint64_t bytes) {
  kernscope::copy_tiling("copy_data_align64", to, from, bytes);
}

namespace kernscope {

// The vendor's pages pass both a member and a pointer to one.
template <class T>
const void* tiling_place(const T& source) {
  if constexpr (std::is_pointer_v<T>) {
    return source;
  } else {
    return &source;
  }
}

}  // namespace kernscope
