// PTO, as kernels for A2 and A3 see it.
#pragma once

#ifdef __PTO_AUTO__
#error "kernscope does not model PTO's auto mode, in which the compiler places tiles and adds flags"
#endif

#include "pto/comm/pto_comm_inst.hpp"
#include "pto/common/fifo.hpp"
#include "pto/common/utils.hpp"
#include "pto/instructions/elementwise.hpp"
#include "pto/instructions/matrix.hpp"
#include "pto/instructions/memory.hpp"
#include "pto/instructions/rearrange.hpp"
#include "pto/instructions/rows_and_columns.hpp"
