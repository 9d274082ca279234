// `asc_dump` of a register.
#pragma once

#include "abi/reg/dumps.h"
#include "ascend950/reg/types.h"

namespace kernscope::printing {

template <class U>
concept IsRegister = std::is_convertible_v<U&, const reg::Register&>;

template <class T, class U>
static void dump_lanes(const char* api, U& input, uint32_t desc, uint32_t count) {
  if (!dumps_on) return;
  if (sizeof(U) > sizeof(reg::Register)) unsupported("`%s` of a pair of registers", api);
  dump_register(api, input, {{}, dtype_of<T>, sizeof(T), desc, count});
}

}  // namespace kernscope::printing

namespace __asc_aicore {

template <class T, kernscope::printing::IsRegister U>
static void asc_dump_reg(U& input, uint32_t desc, uint32_t dump_size) {
  kernscope::printing::dump_lanes<T>("asc_dump_reg", input, desc, dump_size);
}

template <class T, kernscope::printing::IsRegister U>
static void asc_dump(U& input, uint32_t desc, uint32_t dump_size) {
  kernscope::printing::dump_lanes<T>("asc_dump", input, desc, dump_size);
}

}  // namespace __asc_aicore
