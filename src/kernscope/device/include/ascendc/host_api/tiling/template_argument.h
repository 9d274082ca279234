// Tiling keys that choose a kernel's template arguments. The declarations become tuples for launching/templates.py.
#pragma once

#include "abi/project.h"
#include "graph/c_types.h"

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8

#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11

#ifdef KERNSCOPE_OP_HOST
#include "framework/template_keys.h"
#else
#ifdef DT_FLOAT  // an operator's build has included kernel_type.h
#include "isa/numbers.h"

namespace kernscope {  // where all of the types are known, on any chip

template <int number>
struct TypeFromId {
  using type = void;
};
#define KERNSCOPE_ELEMENT_TYPE(name, cpp, numpy, framework, bits, number_class) \
  template <>                                                                   \
  struct TypeFromId<framework> {                                                \
    using type = cpp;                                                           \
  };
#include "arch/element_types.def"
#undef KERNSCOPE_ELEMENT_TYPE

}  // namespace kernscope

using kernscope::TypeFromId;
#endif

#define ASCENDC_TPL_INPUT(index) ("input", index)
#define ASCENDC_TPL_OUTPUT(index) ("output", index)

#define ASCENDC_TPL_ARGS_DECL(operator_type, ...) KERNSCOPE_DECLARE(template_parameters[__VA_ARGS__])
#define ASCENDC_TPL_DTYPE_DECL(name, ...) ("number", #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) ("type", #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) ("number", #name, 8, __VA_ARGS__)
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) ("uint", #name, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) ("number", #name, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) ("cores", #name, 8, __VA_ARGS__)

#define ASCENDC_TPL_SEL(...) KERNSCOPE_DECLARE(template_selections[__VA_ARGS__])
#define ASCENDC_TPL_ARGS_SEL(...) [__VA_ARGS__]
#define ASCENDC_TPL_DTYPE_SEL(name, ...) ("number", #name, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) ("type", #name, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_SEL(name, ...) ("number", #name, __VA_ARGS__)
#define ASCENDC_TPL_UINT_SEL(name, ...) ("uint", #name, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL(name, ...) ("number", #name, __VA_ARGS__)
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) ("cores", #name, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) ("cores", "", __VA_ARGS__)
#define ASCENDC_TPL_DETERMINISTIC_SEL(...) ("deterministic", "", __VA_ARGS__)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) ("tiling", #__VA_ARGS__)
#endif
