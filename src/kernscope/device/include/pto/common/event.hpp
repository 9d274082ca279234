// PTO's events and barriers.
#pragma once

#include "abi/tiles.h"
#include "kernscope/builtins.h"

namespace pto {

// Grouped by pipe, in the order of `kernscope::Pipe`.
// clang-format off
enum class Op : uint16_t {
  // S
  SCALAR, SETFMATRIX, SET_IMG2COL_PADDING, SET_IMG2COL_RPT, TCI, TRESHAPE,
  // V
  MGATHER_VEC, MSCATTER, TABS, TADD, TADDDEQRELU, TADDRELUCONV, TADDS, TAND, TANDS, TAXPY, TCMP, TCMPS, TCOLARGMAX,
  TCOLARGMIN, TCOLEXPAND, TCOLEXPANDADD, TCOLEXPANDDIV, TCOLEXPANDEXPDIF, TCOLEXPANDMAX, TCOLEXPANDMIN, TCOLEXPANDMUL,
  TCOLEXPANDSUB, TCOLMAX, TCOLMIN, TCOLPROD, TCOLSUM, TCONCAT, TCVT, TDEINTERLEAVE, TDEQUANT, TDIV, TDIVS, TEXP,
  TEXPANDS, TFILLPAD_VEC, TFMOD, TFMODS, TFUSEDMULADD, TFUSEDMULADDRELU, TGATHER, TGATHERB, THISTOGRAM, TINTERLEAVE,
  TLOG, TLRELU, TMAX, TMAXS, TMIN, TMINS, TMOV_V2V, TMRGSORT, TMUL, TMULADDDST, TMULS, TNEG, TNOT, TOR, TORS,
  TPAIRREDUCESUM, TPARTADD, TPARTARGMAX, TPARTARGMIN, TPARTMAX, TPARTMIN, TPARTMUL, TPOW, TPOWS, TPRELU, TQUANT,
  TRANDOM, TRECIP, TRELU, TREM, TREMS, TROWARGMAX, TROWARGMIN, TROWEXPAND, TROWEXPANDADD, TROWEXPANDDIV,
  TROWEXPANDEXPDIF, TROWEXPANDMAX, TROWEXPANDMIN, TROWEXPANDMUL, TROWEXPANDSUB, TROWMAX, TROWMIN, TROWPROD, TROWSUM,
  TRSQRT, TSCATTER, TSEL, TSELS, TSHL, TSHLS, TSHR, TSHRS, TSORT32, TSQRT, TSUB, TSUBRELU, TSUBRELUCONV, TSUBS,
  TTRANS, TTRI, TXOR, TXORS, VECTOR,
  // M
  TGEMV, TMATMUL,
  // MTE1
  TEXTRACT_M2LR, TIMG2COL, TMOV_M2B, TMOV_M2L, TMOV_M2R,
  // MTE2
  MGATHER_MAT, TEXPANDS_MAT, TFILLPAD_MAT, TLOAD, TPREFETCH,
  // MTE3
  TSTORE_MAT, TSTORE_VEC,
  // FIX
  TEXTRACT_A2M, TEXTRACT_V2M, TINSERT_A2M, TMOV_A2M, TMOV_A2V, TMOV_M2S, TMOV_V2M, TSTORE_ACC,
};
// clang-format on

struct RecordEvent {};
struct EventBaseTag {};

namespace detail {
template <class T>
concept Awaitable = std::is_base_of_v<EventBaseTag, T>;
}

}  // namespace pto

namespace kernscope::tile {

constexpr Pipe pipe_of(pto::Op op) {
  using enum pto::Op;
  int pipe = 0;
  for (const pto::Op first : {MGATHER_VEC, TGEMV, TEXTRACT_M2LR, MGATHER_MAT, TSTORE_MAT, TEXTRACT_A2M})
    pipe += op >= first;
  return static_cast<Pipe>(pipe);
}

}  // namespace kernscope::tile

// An instruction's body: it waits for the events that it is given, and then makes the call.
#define KERNSCOPE_AFTER(events, ...) \
  {                                  \
    (events.Wait(), ...);            \
    ::kernscope::tile::__VA_ARGS__;  \
    return {};                       \
  }

namespace pto {

template <Op kFrom, Op kTo, bool kAutomaticId = true, event_t kId = EVENT_ID0>
struct Event : EventBaseTag {
  Event() = default;
  Event(RecordEvent) { Record(); }
  Event& operator=(RecordEvent) { return Record(); }

  template <uint8_t kCrossCoreId = 0xff>
  Event& Record() {
    static_assert(kCrossCore == (kCrossCoreId != 0xff), "an event between cores, and no other, names its id");
    if constexpr (kCrossCore) {
      kernscope::cross_core_set("Event::Record", 2, kPipes.source, kCrossCoreId);
    } else if constexpr (kPipes.source != kPipes.target) {
      kernscope::set_flag("Event::Record", kPipes, token);
    }
    return *this;
  }

  template <uint8_t kCrossCoreId = 0xff>
  Event& Wait() {
    static_assert(kCrossCore == (kCrossCoreId != 0xff), "an event between cores, and no other, names its id");
    if constexpr (kCrossCore) {
      kernscope::cross_core_wait("Event::Wait", kCrossCoreId);
    } else if constexpr (kPipes.source != kPipes.target) {
      kernscope::wait_flag("Event::Wait", kPipes, token);
    } else if constexpr (kPipes.source != kernscope::Pipe::S) {
      kernscope::pipe_barrier("Event::Wait", kPipes.source);
    }
    return *this;
  }

  template <uint8_t kCrossCoreId = 0xff>
  Event& Init() {
    return Record<kCrossCoreId>();
  }
  // The virtual NPU keeps cross-core flags itself.
  Event& InitAddr(uint64_t) { return *this; }

  const event_t token = kAutomaticId ? static_cast<event_t>(kernscope::tile::next_event_id(kPipes)) : kId;

 private:
  static constexpr kernscope::Event kPipes = {kernscope::tile::pipe_of(kFrom), kernscope::tile::pipe_of(kTo)};
  static constexpr bool kCrossCore = kFrom == Op::TMOV_A2V ? kPipes.target == kernscope::Pipe::V
                                                           : (kFrom == Op::TMOV_V2M || kFrom == Op::TEXTRACT_V2M) &&
                                                                 kPipes.target == kernscope::Pipe::MTE1;
};

void TSYNC(detail::Awaitable auto&... events) { (events.Wait(), ...); }

template <Op kOp>
void TSYNC() {
  kernscope::pipe_barrier("TSYNC", kernscope::tile::pipe_of(kOp));
}

template <pipe_t kFrom, pipe_t kTo>
void PtoSetWaitFlag(event_t set_id = EVENT_ID0, event_t wait_id = EVENT_ID0) {
  constexpr kernscope::Event kPipes = {kernscope::pipe_of(kFrom), kernscope::pipe_of(kTo)};
  kernscope::set_flag("PtoSetWaitFlag", kPipes, set_id);
  kernscope::wait_flag("PtoSetWaitFlag", kPipes, wait_id);
}

constexpr uint16_t getFFTSMsg(uint16_t mode, uint16_t id, uint16_t count = 1) {
  return id % 16 << 8 | mode % 4 << 4 | count % 16;
}

template <SyncCoreType kCores = SyncCoreType::AIVOnly>
void SYNCALL() {
  if constexpr (kCores == SyncCoreType::Mix) return kernscope::sync_all(false);
  constexpr bool kCube = kCores == SyncCoreType::AICOnly;
  constexpr int kFlag = kCube ? 11 : 14;
  kernscope::drain_pipes();
  if ((kernscope::identity().kind == kernscope::CoreKind::Cube) != kCube) return;
  kernscope::cross_core_set("SYNCALL", 0, kCube ? kernscope::Pipe::FIX : kernscope::Pipe::MTE3, kFlag);
  kernscope::cross_core_wait("SYNCALL", kFlag);
}

}  // namespace pto
