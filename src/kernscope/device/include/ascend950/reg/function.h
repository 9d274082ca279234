// Starting a function on registers, and the order of its accesses to UB.
#pragma once

#include "abi/buffers.h"
#include "abi/reg/function.h"
#include "abi/thread_indices.h"
#include "ascend950/reg/types.h"

namespace kernscope::reg {

// The function lasts for as long as this does.
class Scope {
 public:
  KERNSCOPE_THIN explicit Scope(const char* api) : entry_(begin_function(api)) { uses_vector_core(); }
  Scope(const Scope&) = delete;
  KERNSCOPE_THIN ~Scope() {
    if (entry_ == Entry::Outermost) end_function();
  }
  KERNSCOPE_THIN bool runs() const { return entry_ != Entry::Skipped; }

 private:
  Entry entry_;
};

template <class Closure>
KERNSCOPE_THIN void run_once(void* closure) {
  (*static_cast<Closure*>(closure))();
  delete static_cast<Closure*>(closure);
}

// It is instrumented, since it is here that the caller's arguments are read.
template <auto kFunction, class... Arguments>
void call_function(const char* api, Arguments&... arguments) {
  if constexpr ((std::is_copy_constructible_v<std::decay_t<Arguments>> && ...) &&
                std::is_invocable_v<decltype(kFunction), std::decay_t<Arguments>&...>) {
    if (must_hold_function()) {
      auto closure = [... held = arguments]()
                         KERNSCOPE_THIN { kFunction(const_cast<std::decay_t<Arguments>&>(held)...); };
      return hold_function(api, run_once<decltype(closure)>, new auto(closure));
    }
  }
  if (const Scope scope(api); scope.runs()) kFunction(arguments...);
}

template <class... Arguments>
inline constexpr bool kStartsThreads = false;
template <class First, class... Others>
inline constexpr bool kStartsThreads<First, Others...> = std::is_same_v<std::decay_t<First>, dim3>;

inline constexpr uint8_t kVectorTraffic = kVectorStore | kVectorLoad;
inline constexpr uint8_t kScalarTraffic = kScalarStore | kScalarLoad;

}  // namespace kernscope::reg

#define __VEC_SCOPE__ if (const ::kernscope::reg::Scope kernscope_scope("__VEC_SCOPE__"); kernscope_scope.runs())

template <auto kFunction, class... Arguments, std::enable_if_t<!kernscope::reg::kStartsThreads<Arguments...>, int> = 0>
KERNSCOPE_THIN void asc_vf_call(Arguments&&... arguments) {
  kernscope::reg::call_function<kFunction>("asc_vf_call", arguments...);
}

namespace AscendC {

template <auto kFunction, class... Arguments>
KERNSCOPE_THIN void VF_CALL(Arguments&&... arguments) {
  kernscope::reg::call_function<kFunction>("VF_CALL", arguments...);
}

enum class SpecialPurposeReg { AR };

template <SpecialPurposeReg kRegister = SpecialPurposeReg::AR>
KERNSCOPE_THIN int64_t GetSpr() {
  return kernscope::reg::read_squeezed_bytes();
}

template <SpecialPurposeReg kRegister = SpecialPurposeReg::AR>
KERNSCOPE_THIN void ClearSpr() {
  kernscope::reg::clear_squeezed_bytes();
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

enum class MemType : uint8_t {
  VEC_STORE = kernscope::reg::kVectorStore,
  VEC_LOAD = kernscope::reg::kVectorLoad,
  SCALAR_STORE = kernscope::reg::kScalarStore,
  SCALAR_LOAD = kernscope::reg::kScalarLoad,
  VEC_ALL = kernscope::reg::kVectorTraffic,
  SCALAR_ALL = kernscope::reg::kScalarTraffic,
};

template <MemType kEarlier, MemType kLater>
KERNSCOPE_THIN void LocalMemBar() {
  constexpr auto earlier = static_cast<uint8_t>(kEarlier);
  constexpr auto later = static_cast<uint8_t>(kLater);
  static_assert((earlier | later) & kernscope::reg::kVectorTraffic, "one side must be a vector access");
  static_assert((earlier | later) & (kernscope::reg::kVectorStore | kernscope::reg::kScalarStore),
                "one side must be a store");
  static_assert(__builtin_popcount(earlier) == __builtin_popcount(later), "an `_ALL` goes only with another");
  kernscope::reg::memory_barrier("LocalMemBar", earlier, later);
}

}  // namespace Reg
}  // namespace AscendC
