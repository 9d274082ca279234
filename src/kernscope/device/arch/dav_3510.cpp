// The vector core of the Ascend 950, from the vendor's API reference.
#include "arch/architecture.h"

namespace kernscope {
namespace {

using enum Space;

constexpr Architecture::Path kPaths[] = {
    {GM, None, Pipe::MTE2},
    {None, GM, Pipe::MTE3},
    {UB, L1, Pipe::MTE3},
    {None, None, Pipe::V},
};

}  // namespace

const Architecture kDav3510 = {
    .number = 3510,
    .vector_core = {.spaces = set_of(None, GM, UB),
                    .pipes = set_of(Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3),
                    .pipes_in_order = set_of(Pipe::V),
                    .mutexes = 32},
    .cube_core = {},
    .paths = kPaths,
    .arithmetic = kDav2201.arithmetic,
    .fused_casts = kDav2201.fused_casts,
    .conversions = kDav2201.conversions,
    .reserved_ub_bytes = 0,
    .all_fixpipe_buffers_bytes = 6 << 10,
    .spare_gm_bytes = 0,
};

}  // namespace kernscope
