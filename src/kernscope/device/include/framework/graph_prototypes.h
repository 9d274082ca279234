// The graph engine's prototypes, which some tiling code includes.
#pragma once

#include "framework/graph_operators.h"

// A prototype is one chain of calls, from `REG_OP` to `OP_END_FACTORY_REG`. It becomes a function that nothing calls.
#define REG_OP(type)                            \
  static void kernscope_prototype_of_##type() { \
    ::kernscope::framework::Prototype()
#define OP_END_FACTORY_REG(type) \
  skipped();                     \
  }
#define INPUT(...) skipped()
#define OPTIONAL_INPUT(...) skipped()
#define DYNAMIC_INPUT(...) skipped()
#define OUTPUT(...) skipped()
#define DYNAMIC_OUTPUT(...) skipped()
#define ATTR(...) skipped()
#define REQUIRED_ATTR(...) skipped()
#define DATATYPE(...) skipped()

namespace kernscope::framework {

struct Prototype {
  Prototype skipped() { return {}; }
};

}  // namespace kernscope::framework
