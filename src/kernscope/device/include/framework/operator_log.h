// The log macros of the operator libraries. Below the level of errors, their arguments are not evaluated.
#pragma once

#include "framework/logging.h"

#define OP_LOGE(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(who, ...) KERNSCOPE_LOG_ERROR(__VA_ARGS__)
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI(...) static_cast<void>(0)
#define OP_LOGD(...) static_cast<void>(0)

#define OP_CHECK_IF(condition, log, statement) \
  do {                                         \
    if (condition) {                           \
      log;                                     \
      statement;                               \
    }                                          \
  } while (0)
#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
  OP_CHECK_IF((pointer) == nullptr, KERNSCOPE_LOG_ERROR("%s is null", #pointer), return ge::GRAPH_FAILED)
