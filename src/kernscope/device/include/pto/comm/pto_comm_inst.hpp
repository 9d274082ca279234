// PTO: instructions that reach another device or its copy engines. They compile, and stop a run.
#pragma once

#include "pto/comm/comm_types.hpp"
#include "pto/common/event.hpp"

#define KERNSCOPE_REMOTE(NAME, Result)             \
  template <auto... kOptions>                      \
  Result NAME(const auto&...) {                    \
    return kernscope::tile::remote<Result>(#NAME); \
  }

namespace pto::comm {

KERNSCOPE_REMOTE(BuildAsyncSession, bool)
KERNSCOPE_REMOTE(TBROADCAST, RecordEvent)
KERNSCOPE_REMOTE(TGATHER, RecordEvent)
KERNSCOPE_REMOTE(TGET, RecordEvent)
KERNSCOPE_REMOTE(TGET_ASYNC, AsyncEvent)
KERNSCOPE_REMOTE(TNOTIFY, RecordEvent)
KERNSCOPE_REMOTE(TPUT, RecordEvent)
KERNSCOPE_REMOTE(TPUT_ASYNC, AsyncEvent)
KERNSCOPE_REMOTE(TREDUCE, RecordEvent)
KERNSCOPE_REMOTE(TSCATTER, RecordEvent)
KERNSCOPE_REMOTE(TTEST, bool)
KERNSCOPE_REMOTE(TWAIT, RecordEvent)

}  // namespace pto::comm

namespace pto {

struct PrefetchAsyncContext {
  uint8_t* workspace = nullptr;
  comm::AsyncSession session = {};
};

KERNSCOPE_REMOTE(TPREFETCH_ASYNC, comm::AsyncEvent)

}  // namespace pto

#undef KERNSCOPE_REMOTE
