// PTO, as kernels for A2 and A3 see it.
#pragma once

#include "pto/comm/pto_comm_inst.hpp"
#include "pto/common/fifo.hpp"
#include "pto/common/utils.hpp"
#include "pto/instructions/elementwise.hpp"
#include "pto/instructions/matrix.hpp"
#include "pto/instructions/memory.hpp"
#include "pto/instructions/rearrange.hpp"
#include "pto/instructions/rows_and_columns.hpp"
