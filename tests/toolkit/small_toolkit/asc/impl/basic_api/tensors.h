#pragma once

#include <cstdint>

namespace AscendC {

enum class TPosition : uint8_t { GM, VECIN, VECOUT, VECCALC };
enum class Hardware : uint8_t { GM, UB };
enum class PipeMode : uint8_t { MTE3_MODE };
constexpr Hardware GetPhyType(TPosition position) { return position == TPosition::GM ? Hardware::GM : Hardware::UB; }

using TBufHandle = uint8_t*;

struct TBuffAddr {
  uint32_t dataLen;
  uint32_t bufferAddr;
  TBufHandle bufferHandle;
  uint8_t logicPos;
};

struct ShapeInfo {
  ShapeInfo(uint8_t dimensions, const uint32_t*) : shapeDim(dimensions) {}
  uint8_t shapeDim;
  uint32_t shape[8];
};

template <class T>
struct LocalTensor {
  using PrimType = T;

  __aicore__ LocalTensor() {}
  __aicore__ LocalTensor(TPosition position, uint32_t offset, uint32_t count) {
    address_ = {count * uint32_t{sizeof(T)}, offset, nullptr, uint8_t(position)};
  }

  __aicore__ uint64_t GetPhyAddr() const { return address_.bufferAddr; }
  __aicore__ uint32_t GetSize() const { return address_.dataLen / sizeof(T); }
  __aicore__ T GetValue(uint32_t index) const { return ((__ubuf__ T*)GetPhyAddr())[index]; }
  __aicore__ void SetValue(uint32_t index, T value) const { ((__ubuf__ T*)GetPhyAddr())[index] = value; }
  __aicore__ LocalTensor operator[](uint32_t offset) const {
    LocalTensor part = *this;
    part.address_.bufferAddr += offset * sizeof(T);
    return part;
  }
  template <class U>
  __aicore__ LocalTensor<U> ReinterpretCast() const {
    LocalTensor<U> cast;
    cast.address_ = {address_.dataLen, address_.bufferAddr, address_.bufferHandle, address_.logicPos};
    return cast;
  }

  TBuffAddr address_;
};

template <class T>
struct GlobalTensor {
  using PrimType = T;

  __aicore__ void SetGlobalBuffer(__gm__ T* buffer) { address_ = buffer; }
  __aicore__ uint64_t GetSize() const { return 0; }
  __aicore__ T GetValue(uint64_t index) const { return address_[index]; }
  __aicore__ void SetValue(uint64_t index, T value) const { address_[index] = value; }

  __gm__ T* address_;
};

}  // namespace AscendC
