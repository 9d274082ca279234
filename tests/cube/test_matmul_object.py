"""Each method and configuration of the Matmul object."""

import numpy as np
from formulas import KEPT, Row, formula_test, steps

USUAL = "START(Matmul<A, A, C>)"
BATCHES = "plan = tiling_of(16, 16, 16); START(Matmul<Batched<T>, Batched<T>, Batched<R>>)"
ALL = "mm.IterateAll(z); mm.End()"
BLOCK_ROW, BLOCK_COLUMN = np.indices((32, 32)) // 16
CONFIGURATIONS = (
    *("GetNormalConfig()", "GetMDLConfig()", "GetSpecialMDLConfig()", "GetIBShareNormConfig()"),
    "GetBasicConfig(16, 16, 32)",
    "GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulQuantParams{}, MatmulBiasParams{false}, MatmulBatchParams{})",
)


def product(a, b):
    return (a[..., None] * b[..., None, :, :]).sum(-2)


def batches(a, b):
    return product(a.reshape(4, 16, 16), b.reshape(4, 16, 16))


def hf32(a):
    step = 2.0 ** (np.frexp(a)[1] - 12)
    return step * np.rint(a / step)


def matmul_row(code, expected=product, types="half>float", **options):
    return Row(code, expected, types, **{"slack": 20, "limits": False} | options)


ROWS = [
    matmul_row(f"{USUAL}; {ALL}", types="half>float bfloat16_t>float float int8_t>int32_t"),
    matmul_row(
        "if ASCEND_IS_AIV return; MatmulImpl<A, A, Plain<GetMmDstType<T>::Type>> mm; mm.SetSubBlockIdx(1);"
        f"assert(mm.GetSubBlockIdx() == 1); mm.Init(&plan, &pipe); mm.SetTensorA(a); mm.SetTensorB(b); {ALL}"
    ),
    *(
        matmul_row(f"static constexpr MatmulConfig kConfig = {config}; START(Matmul<A, A, C, C, kConfig>); {ALL}")
        for config in CONFIGURATIONS
    ),
    matmul_row(
        "constexpr MatmulShapeParams kShape{16, N, N, 16, 16, N};"
        "static constexpr MatmulApiStaticTiling kTiling ="
        "GetMatmulApiTiling<A, A, C, C>(GetMMConfig<MatmulConfigMode::CONFIG_NORM>(kShape));"
        f"START(Matmul<A, A, C, C, kTiling>); {ALL}",
        lambda a, b: product(a, b)[:16],
    ),
    matmul_row(
        "constexpr MatmulFuncParams kOrder{.iterateOrder = IterateOrder::ORDER_N};"
        "static constexpr MatmulConfig kConfig = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(kOrder);"
        "START(Matmul<A, A, C, C, kConfig>); for (int i : {0, 1}) mm.Iterate(), mm.GetTensorC(z)",
        lambda a, b: product(a, b)[:16],
    ),
    *(
        matmul_row(
            f"START(Matmul<A, A, C, C, CFG_NORM, MatmulCallBackFunc<>, Impl::Detail::{policy}>); {ALL}",
            lambda a, b, computed=computed: np.where(computed, product(a, b), KEPT),
        )
        for policy, computed in {
            "MatmulPolicy": True,
            "NBuffer33MatmulPolicy": True,
            "TrianUpperMatmulPolicy": BLOCK_ROW <= BLOCK_COLUMN,
            "TrianLowerMatmulPolicy": BLOCK_ROW >= BLOCK_COLUMN,
        }.items()
    ),
    matmul_row(
        "constexpr MatmulCopyIn kLoad = load_block; constexpr MatmulCopyOut kNone = nullptr;"
        "START(Matmul<A, A, C, C, CFG_NORM, MatmulCallBackFunc<kNone, kLoad>>);"
        f"mm.SetUserDefInfo(N); mm.SetSelfDefineData((uint64_t)second); {ALL}",
        lambda a, b: product(b, b),
    ),
    matmul_row(
        f"START(Matmul<Plain<T, true>, Plain<T, true>, C>); mm.SetTensorA(a, true); mm.SetTensorB(b, true); {ALL}",
        lambda a, b: product(a.T, b.T),
    ),
    matmul_row(f"{USUAL}; mm.SetBias(b); {ALL}", lambda a, b: product(a, b) + b[0], "float"),
    *(
        matmul_row(f"{USUAL}; mm.SetBias(b); mm.{name}(); {ALL}", types="float")
        for name in ("ClearBias", "DisableBias")
    ),
    matmul_row(f"{USUAL}; mm.SetHF32(true); {ALL}", lambda a, b: product(hf32(a), hf32(b)), "float"),
    matmul_row(
        f"{USUAL}; mm.SetOrgShape(16, 16, 64); mm.SetSingleShape(8, 16, 64); {ALL}",
        lambda a, b: product(a.reshape(16, 64)[:8], b.reshape(64, 16)),
    ),
    matmul_row(
        f"{USUAL}; mm.SetQuantScalar(std::bit_cast<uint32_t>(0.5f)); {ALL}",
        lambda a, b: product(a, b) / 2,
        "int8_t>half",
        slack=1,
    ),
    matmul_row(
        steps(
            f"{USUAL}; auto scales = global<uint64_t>(result + 1024);"
            "for (int i = 0; i < N; ++i) WriteGmByPassDCache(scales.GetPhyAddr(i), std::bit_cast<uint32_t>(float(i)))",
            f"mm.SetTail(16); mm.SetQuantVector(scales); {ALL}",
            "InitOutput(z[512], 512, R(99))",
        ),
        lambda a, b: product(a[:16], b) * np.arange(32),
        "int8_t>half",
        slack=1,
    ),
    # All indices 0: the first two of every four elements along k are kept.
    matmul_row(
        steps(
            "plan = tiling_of(16, 16, 64);"
            "using Sparse = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, T, true>;"
            "START(Matmul<A, Sparse, C>); InitOutput(z[512], 512, 0)",
            f"mm.SetTensorB(b, true); mm.SetSparseIndex(global<uint8_t>(result + 2048)); {ALL}",
            "InitOutput(z[512], 512, 99)",
        ),
        lambda a, b: product(a.reshape(16, 16, 4)[:, :, :2].reshape(16, 32), b[:16].T),
        "int8_t>int32_t",
    ),
    matmul_row(f"{USUAL}; mm.IterateAll<false>(z, 0, false, true); mm.WaitIterateAll(); z.SetValue(0, z.GetValue(0))"),
    matmul_row(
        "plan = tiling_of(16, 16, N); START(Matmul<A, A, InUb<R>, C>); TBuf<> room, spare;"
        "pipe.InitBuffer(room, 1024); pipe.InitBuffer(spare, 1024); mm.SetLocalWorkspace(spare.Get<uint8_t>());"
        "mm.SetWorkspace(z); mm.Iterate<false>(); mm.AsyncGetTensorC(room.Get<R>()); mm.WaitGetTensorC();"
        "DataCopy(z[256], room.Get<R>(), 256)",
        lambda a, b: [product(a[:16], b.reshape(64, 16)[:32])] * 2,
    ),
    matmul_row(f"{BATCHES}; mm.IterateBatch<false, true>(z, 4, 4, false); mm.WaitIterateBatch()", batches),
    matmul_row(
        f"{BATCHES}; mm.SetWorkspace(z); mm.IterateNBatch<false>(2, 2, 2, false);"
        "for (int i : {0, 1}) assert(mm.GetBatchTensorC(2, 2).GetPhyAddr() == z.GetPhyAddr(512 * i))",
        batches,
    ),
    matmul_row(
        "if ASCEND_IS_AIV return; plan = tiling_of(16, 16, 16); MatmulImpl<Batched<T>, Batched<T>, Batched<R>> mm;"
        "mm.Init(&plan); mm.SetTensorA(a); mm.SetTensorB(b); mm.SetBatchNum(4, 1); mm.IterateBatch(z, false, 0, false)",
        lambda a, b: product(a.reshape(4, 16, 16), b.reshape(4, 16, 16)[0]),
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "matmul_formulas.h", (32, 32))
