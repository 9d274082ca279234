// Tiling structs as op_host declares them. Here they are plain structs, so the kernel can use the same type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "abi/core.h"

#ifdef KERNSCOPE_OP_HOST
#include "framework/tiling_structs.h"
#else
#define KERNSCOPE_TILING_STRUCT struct
#define KERNSCOPE_FIELD_SET(field)
#define KERNSCOPE_DESCRIBE_STRUCT(name)
#define KERNSCOPE_DESCRIBE_FIELD(type, count, field, nested)
#define REGISTER_TILING_DATA_CLASS(operator_type, name)
#endif

#define KERNSCOPE_SAVING(name)                                                                                      \
  size_t GetDataSize() const { return sizeof(name); }                                                               \
  void SaveToBuffer(void* buffer, size_t capacity) const {                                                          \
    if (capacity >= sizeof(name)) return void(memcpy(buffer, this, sizeof(name)));                                  \
    ::kernscope::bad_argument("SaveToBuffer", "`%s` takes %zu bytes, but the capacity is %zu", #name, sizeof(name), \
                              capacity);                                                                            \
  }
#define KERNSCOPE_ACCESSORS(type, field) \
  void set_##field(type new_value) {     \
    field = new_value;                   \
    KERNSCOPE_FIELD_SET(field);          \
  }                                      \
  type get_##field() const { return field; }

#define BEGIN_TILING_DATA_DEF(name) \
  KERNSCOPE_TILING_STRUCT name {    \
    KERNSCOPE_DESCRIBE_STRUCT(name) \
    KERNSCOPE_SAVING(name)

#define TILING_DATA_FIELD_DEF(type, field)         \
  type field{};                                    \
  KERNSCOPE_DESCRIBE_FIELD(type, -1, field, false) \
  KERNSCOPE_ACCESSORS(type, field)

#define TILING_DATA_FIELD_DEF_ARR(type, count, field) \
  type field[count]{};                                \
  KERNSCOPE_DESCRIBE_FIELD(type, count, field, false) \
  void set_##field(const type* new_values) {          \
    memmove(field, new_values, sizeof(field));        \
    KERNSCOPE_FIELD_SET(field);                       \
  }                                                   \
  type* get_##field() { return field; }

#define TILING_DATA_FIELD_DEF_STRUCT(type, field) \
  alignas(8) type field{};                        \
  uint64_t:                                       \
  0; /* it is padded to 8 bytes */                \
  KERNSCOPE_DESCRIBE_FIELD(type, -1, field, true)

#define END_TILING_DATA_DEF \
  }                         \
  ;
