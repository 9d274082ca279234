// Which core this is, its state, and its caches.
#pragma once

#include "ascendc/tensors.h"

namespace AscendC {

inline int64_t GetBlockIdx() { return kernscope::identity().block; }
inline int64_t GetBlockNum() { return kernscope::identity().groups; }
inline int64_t GetSubBlockIdx() { return kernscope::identity().sub_block; }
inline int64_t GetSubBlockNum() { return kernscope::identity().sub_blocks; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetSubBlockNum(); }
inline int64_t GetSystemCycle() { return kernscope::cycle(); }
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = __CCE_AICORE__; }
inline void InitSocState() { kernscope::reset_modes(); }

enum class EngineType : int32_t { AIC = 1, AIV };

template <EngineType engine, auto function, class... Arguments>
void Async(Arguments... arguments) {
  if ((engine == EngineType::AIC) == (kernscope::identity().kind == kernscope::CoreKind::Cube)) function(arguments...);
}

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_ALL>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst) {
  if (dcciDst != DcciDst::CACHELINE_UB)
    kernscope::flush_cache(entireType == CacheLine::SINGLE_CACHE_LINE ? dst.GetPhyAddr() : nullptr);
}

// The scalar unit reaches UB without a cache.
template <class T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>&) {}

template <class T>
T ReadGmByPassDCache(T* addr) {
  const kernscope::Place place = kernscope::place_of(reinterpret_cast<uint64_t>(addr), kernscope::Space::GM);
  return kernscope::get_element<T>("ReadGmByPassDCache", place, 0, kernscope::Cache::Bypass);
}

template <class T>
void WriteGmByPassDCache(T* addr, std::type_identity_t<T> value) {
  const kernscope::Place place = kernscope::place_of(reinterpret_cast<uint64_t>(addr), kernscope::Space::GM);
  kernscope::set_element<T>("WriteGmByPassDCache", place, 0, value, kernscope::Cache::Bypass);
}

// Prefetching changes speed, never results.
template <class T>
void DataCachePreload(const GlobalTensor<uint64_t>&, T) {}
inline void ICachePreLoad(int64_t) {}
inline int64_t GetICachePreloadStatus() { return 0; }

}  // namespace AscendC
