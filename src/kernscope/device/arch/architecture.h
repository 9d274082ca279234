// What tells one architecture from another, as tables. Sizes and core counts are in chips/chips.toml; see chip.h.
#pragma once

#include <span>

#include "arch/element_types.h"
#include "arch/hardware.h"
#include "arch/operations.h"

namespace kernscope {

inline constexpr TypeSet kHalfOrFloat = type_set(DType::F16, DType::F32);
inline constexpr TypeSet kSignedNumbers = kHalfOrFloat | type_set(DType::I16, DType::I32);
inline constexpr TypeSet k8Bit = type_set(DType::I8, DType::U8);
inline constexpr TypeSet k16Bit = type_set(DType::I16, DType::U16, DType::F16, DType::BF16);
inline constexpr TypeSet k32Bit = type_set(DType::I32, DType::U32, DType::F32);

// A bit for each space, pipe or rounding mode.
template <class... Enumerators>
constexpr uint32_t set_of(Enumerators... members) {
  return ((uint32_t{1} << static_cast<int>(members)) | ...);
}

struct Architecture {
  struct Units {
    uint32_t spaces;
    uint32_t pipes;
    uint32_t pipes_in_order = 0;  // each instruction of these has ended before the next starts
    uint32_t mutexes = 0;         // where there are any, queues use them in the place of flags
  };
  // The first one that matches carries a copy. `Space::None` matches any space.
  struct Path {
    Space from;
    Space to;
    Pipe pipe;
  };
  struct Arithmetic {
    Op op;
    TypeSet types;
  };
  // Arithmetic whose result has another type than its sources.
  struct FusedCast {
    Op op;
    DType source;
    DType target;
  };
  struct Conversion {
    DType source;
    TypeSet targets;
    uint32_t roundings;
  };

  uint32_t number;
  Units vector_core;
  Units cube_core;  // empty where it is not modelled
  std::span<const Path> paths;
  std::span<const Arithmetic> arithmetic;
  std::span<const FusedCast> fused_casts;
  std::span<const Conversion> conversions;
  uint32_t reserved_ub_bytes;          // at the top of UB, for the toolkit's own use
  uint32_t all_fixpipe_buffers_bytes;  // FB is the first of several, and the only one that scales are read from
  uint32_t spare_gm_bytes;             // that `aclrtMalloc` adds

  const Units& units_of(CoreKind kind) const { return kind == CoreKind::Vector ? vector_core : cube_core; }
  Pipe pipe_between(Space from, Space to) const;
  TypeSet types_of(Op op) const;
};

extern const Architecture kDav2201;
extern const Architecture kDav3510;

}  // namespace kernscope
