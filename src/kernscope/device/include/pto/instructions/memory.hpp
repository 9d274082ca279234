// PTO: binding, loading, storing and moving tiles.
#pragma once

#include "abi/cube_tiles.h"
#include "pto/common/event.hpp"
#include "pto/common/pto_tile.hpp"

namespace kernscope::tile {

template <class Part, class Whole>
void bind_part(Part& part, const Whole& whole, uint16_t row, uint16_t col) {
  static_assert(Part::Loc == Whole::Loc, "a subview must lie in the memory of its source");
  const uint64_t offset = (uint64_t{row} * Whole::RowStride + uint64_t{col} * Whole::ColStride) * sizeof(*whole.data());
  part.bind_within(whole.view().storage, offset);
}

template <class Dst, class Src>
void bind_reshaped(Dst& dst, const Src& src) {
  static_assert(Dst::Loc == Src::Loc && Dst::kBytes == Src::kBytes, "TRESHAPE must keep the memory and the size");
  dst.bind_within(src.view().storage, 0);
}

}  // namespace kernscope::tile

namespace pto {

template <class T, class Address>
void TASSIGN(T& object, Address address, kernscope::Where where = {}) {
  if constexpr (is_tile_data_v<T>) {
    static_assert(!std::is_pointer_v<Address>, "a tile's address must be an integer");
    object.bind("TASSIGN", address, where);
  } else {
    object.bind(address);
  }
}

template <size_t kAddress, class T>
void TASSIGN(T& tile, kernscope::Where where = {}) {
  tile.bind("TASSIGN", kAddress, where);
}

// clang-format off
template <class Dst, class Src>
RecordEvent TRESHAPE(Dst& dst, Src& src, detail::Awaitable auto&... events) KERNSCOPE_AFTER(events, bind_reshaped(dst, src))

template <class Dst, class Src>
RecordEvent TSUBVIEW(Dst& dst, Src& src, uint16_t row, uint16_t col, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, bind_part(dst, src, row, col))

template <class Dst, class Src>
RecordEvent TLOAD(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::load("TLOAD", dst.view(), src.view()))

template <class Src, class Dst, AtomicType kAtomic = AtomicType::AtomicNone, ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TSTORE(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Src>::store("TSTORE", dst.view(), src.view(), kAtomic, {.relu = kRelu}))

template <STPhase kPhase, class Src, class Dst, AtomicType kAtomic = AtomicType::AtomicNone,
          ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TSTORE(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Src>::store("TSTORE", dst.view(), src.view(), kAtomic, {kPhase, kRelu}))

template <class Src, class Dst, AtomicType kAtomic = AtomicType::AtomicNone, ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TSTORE(Dst& dst, Src& src, uint64_t scale, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Src>::store("TSTORE", dst.view(), src.view(), kAtomic, {{}, kRelu, true, scale}))

template <STPhase kPhase, class Src, class Dst, AtomicType kAtomic = AtomicType::AtomicNone,
          ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TSTORE(Dst& dst, Src& src, uint64_t scale, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Src>::store("TSTORE", dst.view(), src.view(), kAtomic, {kPhase, kRelu, true, scale}))

template <class Src, class Dst, class Scales, AtomicType kAtomic = AtomicType::AtomicNone,
          ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TSTORE_FP(Dst& dst, Src& src, Scales& scales, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Src>::store("TSTORE_FP", dst.view(), src.view(), kAtomic, {{}, kRelu, true, 0, scales.view()}))

template <class Dst, class Src, ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TMOV(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::move(dst.view(), src.view(), {.relu = kRelu}))

template <class Dst, class Src, ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TMOV(Dst& dst, Src& src, uint64_t scale, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::move(dst.view(), src.view(), {{}, kRelu, true, scale}))

template <class Dst, class Src, class Scales, ReluPreMode kRelu = ReluPreMode::NoRelu>
RecordEvent TMOV_FP(Dst& dst, Src& src, Scales& scales, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::move(dst.view(), src.view(), {{}, kRelu, true, 0, scales.view()}))

#define KERNSCOPE_WINDOW(NAME, NAME_FP, operation)                                                       \
  template <class Dst, class Src, ReluPreMode kRelu = ReluPreMode::NoRelu>                               \
  RecordEvent NAME(Dst& dst, Src& src, uint16_t row = 0, uint16_t col = 0, detail::Awaitable auto&... events)             \
  KERNSCOPE_AFTER(events, MovesOf<Dst>::operation(dst.view(), src.view(), row, col, {.relu = kRelu}))                   \
  template <class Dst, class Src, ReluPreMode kRelu = ReluPreMode::NoRelu>                               \
  RecordEvent NAME(Dst& dst, Src& src, uint64_t scale, uint16_t row, uint16_t col, detail::Awaitable auto&... events)     \
  KERNSCOPE_AFTER(events, MovesOf<Dst>::operation(dst.view(), src.view(), row, col, {{}, kRelu, true, scale}))          \
  template <class Dst, class Src, class Scales, ReluPreMode kRelu = ReluPreMode::NoRelu>                 \
  RecordEvent NAME_FP(Dst& dst, Src& src, Scales& scales, uint16_t row, uint16_t col, detail::Awaitable auto&... events)  \
  KERNSCOPE_AFTER(events, MovesOf<Dst>::operation(dst.view(), src.view(), row, col, {{}, kRelu, true, 0, scales.view()}))

KERNSCOPE_WINDOW(TEXTRACT, TEXTRACT_FP, extract)
KERNSCOPE_WINDOW(TINSERT, TINSERT_FP, insert)
#undef KERNSCOPE_WINDOW

template <class Dst>
RecordEvent TEXPANDS(Dst& dst, typename Dst::DType value, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::fill(dst.view(), kernscope::Scalar::of(value)))

template <TFillPadMode kMode = TFillPadMode::Normal, class Dst, class Src>
RecordEvent TFILLPAD(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::fill_padding("TFILLPAD", dst.view(), src.view(), kMode))

template <class Dst, class Src>
RecordEvent TFILLPAD_INPLACE(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::fill_padding("TFILLPAD_INPLACE", dst.view(), src.view(), TFillPadMode::InPlace))

template <class Dst, class Src>
RecordEvent TFILLPAD_EXPAND(Dst& dst, Src& src, detail::Awaitable auto&... events)
KERNSCOPE_AFTER(events, MovesOf<Dst>::fill_padding("TFILLPAD_EXPAND", dst.view(), src.view(), TFillPadMode::Expand))
// clang-format on

}  // namespace pto
