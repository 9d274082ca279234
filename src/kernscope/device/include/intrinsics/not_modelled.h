// Intrinsics that a toolkit's library must find declared. A call of one ends the run, and names it.
#pragma once

#include "abi/core.h"

enum mem_t { L0A, L0B, L0C, UB, L1, BT };

#define KERNSCOPE_NOT_MODELLED(name)                       \
  template <class... Operands>                             \
  int64_t name(Operands...) {                              \
    kernscope::unsupported("the instruction `" #name "`"); \
  }
KERNSCOPE_NOT_MODELLED(hset_flag)
KERNSCOPE_NOT_MODELLED(hwait_flag)
KERNSCOPE_NOT_MODELLED(copy_matrix_cbuf_to_cc)
KERNSCOPE_NOT_MODELLED(copy_matrix_cc_to_cbuf_b4)
KERNSCOPE_NOT_MODELLED(load_image_to_cbuf)
KERNSCOPE_NOT_MODELLED(vreduce)
KERNSCOPE_NOT_MODELLED(set_lrelu_alpha)
KERNSCOPE_NOT_MODELLED(get_overflow_status)
KERNSCOPE_NOT_MODELLED(get_status)
KERNSCOPE_NOT_MODELLED(get_smmu_tag_ver)
KERNSCOPE_NOT_MODELLED(get_stack_phy_base)
KERNSCOPE_NOT_MODELLED(get_sys_va_base)
KERNSCOPE_NOT_MODELLED(set_data_exp_0)
KERNSCOPE_NOT_MODELLED(set_data_exp_1)
KERNSCOPE_NOT_MODELLED(set_data_exp_2)
KERNSCOPE_NOT_MODELLED(set_data_exp_3)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_0)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_1)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_2)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_3)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_4)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_5)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_6)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_7)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_8)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_9)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_18)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_19)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_20)
KERNSCOPE_NOT_MODELLED(set_aipp_spr_21)
