"""High-level calls on larger or rearranged operands: transposes, NZ, flash softmaxes and interpolation."""

import numpy as np
from formulas import Row, formula_test, steps

N = 512
INFO = "SoftMaxTiling{}, {16, 32, 16, 32}"


def strips(matrix):
    """ND to NZ, over the last two axes."""
    return np.moveaxis(matrix.reshape(*matrix.shape[:-1], -1, 16), -2, -3)


def from_strips(a, rows, columns):
    return np.moveaxis(a.reshape(-1, columns // 16, rows, 16), 1, 2).reshape(-1, rows, columns)


def heads(a):
    return from_strips(a, 16, 16)


def powers(matrix):
    return np.exp(matrix - matrix.max(-1, keepdims=True))


def softmax(matrix):
    return powers(matrix) / powers(matrix).sum(-1, keepdims=True)


def transposed(name, tiling, expected):
    call = (
        f"ConfusionTransposeTiling plan{{32 / sizeof(T), {tiling}}}; Transpose(z, a, tmp, TransposeType::{name}, plan)"
    )
    return Row(call, expected, "half float", slack=0)


def converted(source, target, shapes, expected):
    layouts = [f"MakeLayout(MakeShape({shape}), MakeStride())" for shape in shapes]
    return Row(
        f"static constexpr TransDataConfig kHow{{DataFormat::{source}, DataFormat::{target}}};"
        f"auto from = {layouts[0]}; auto to = {layouts[1]};"
        "TransData<kHow>(z, a, tmp, TransDataParams<decltype(from), decltype(to)>{from, to})",
        expected,
        "half",
        slack=0,
    )


def padded_channels(a):
    """2 images of 3 channels and 16 pixels, with the channels padded to 16 and put last."""
    return np.pad(a[:96].reshape(2, 3, 16), [(0, 0), (0, 13), (0, 0)]).transpose(0, 2, 1)


def padded_weights(a):
    """The same with 2 pixels, in planes of 16, and with the images padded too."""
    return np.pad(a[:96].reshape(2, 3, 16)[..., :2], [(0, 14), (0, 13), (0, 0)]).transpose(2, 0, 1)


def shifted(a):
    parts = a.reshape(8, 64)
    return (parts - (a.mean() - parts.mean(1, keepdims=True)) * 0.25).ravel()


def shifted_again(a, b):
    """The powers of the second piece, after a first."""
    mean = (a.mean() + b.mean()) / 2
    first, second = (shifted(piece) + (piece.mean() - mean) * 0.25 for piece in (a, b))
    return np.exp(second - max(first.max(), second.max()))


def interpolated(weights):
    return lambda a, b: (a.reshape(32, 16)[::-1].reshape(2, 2, 8, 16) * weights(b)).sum(1)


def flash_v3(source, update):
    return (
        f"for (int row = 0; row < 8; ++row) Adds(t[row * N], {source}, T(0), N);"
        f"SoftmaxFlashV3<T, float, {update}>(t, f[192], f[256], f[320], t, z, f, f[64], f[128], tmp, plan,"
        "SoftMaxParams{8, N, 8, N, 2, 8, 0.2f}); Adds(f, f[192], 0.0f, 192);"
    )


V3 = "auto f = u.ReinterpretCast<float>(); SoftMaxTiling plan{8, N, 8 * N, 8, 8, 64, 8, N, 8 * N, 8, 8, 64, 1};"
FLASH = "SoftmaxFlash<T>({}, t, u, {}, t[N], t, u, tmp, SoftMaxTiling{{}}, {}, {{8, 64, 8, 64}});"
OFFSETS = "auto at = local<uint32_t>(pipe, 32); for (int i = 0; i < 32; ++i) at.SetValue(i, 32 * (31 - i))"
SWAP = "1, 2, 16, 16, 1, 256, 16, 256, 1, 0, 256, 512, 32, 32, 512"
MERGE = "1, 2, 16, 32, 2, 1, 1, 32, 256, 512, 1024 / sizeof(T), 512, 512, sizeof(T) / 2"

ROWS = [
    Row(
        steps("Adds(z, a, T(0), N)", "Add(z, z, z[8], 64, 4, {1, 2, 2, 8, 16, 16})"),
        lambda a, b: np.append(a.reshape(32, 2, 8).sum(1), a[256:]),
        "float",
    ),
    Row(
        steps("Adds(z, a, T(0), 8)", "Muls(z, z, T(1), 64, 2, {1, 0, 8, 0})"),
        lambda a, b: np.tile(a[:8], 16),
        "float",
    ),
    transposed("TRANSPOSE_NZ2ND_0213", SWAP, lambda a, b: heads(a).swapaxes(0, 1)),
    transposed("TRANSPOSE_NZ2NZ_0213", SWAP, lambda a, b: heads(a).swapaxes(0, 1)),
    transposed(
        "TRANSPOSE_NZ2NZ_012_WITH_N",
        "1, 2, 16, sizeof(T) / 2, 32, 2, 1, 32, 16, 1, 16, 0, 256, 2, 512, 512",
        lambda a, b: a,
    ),
    transposed(
        "TRANSPOSE_NZ2ND_012_WITH_N",
        "1, 1, 32, 32, 2, 1, 2, 32, 0, 256, 2, 512, 512, 1024 / sizeof(T), 512, 512, sizeof(T) / 2",
        lambda a, b: from_strips(a, 16, 32),
    ),
    transposed("TRANSPOSE_NZ2ND_012_WITHOUT_N", MERGE, lambda a, b: np.hstack(heads(a))),
    transposed(
        "TRANSPOSE_NZ2NZ_012_WITHOUT_N",
        "1, 2, 8, 16, 1, 1, 1, 16, 256, 256, 512 / sizeof(T), 512, 256, sizeof(T) / 2",
        lambda a, b: np.hstack(heads(a)[..., :8]),
    ),
    Row(
        "ConfusionTransposeTiling plan{32 / sizeof(T), 16, 32, 1, 16, sizeof(T)};"
        "ConfusionTranspose(z, a, TransposeType::TRANSPOSE_ND2ND_ONLY, plan)",
        lambda a, b: a.reshape(16, 32).T,
        slack=0,
    ),
    converted("NCDHW", "NDC1HWC0", ["2, 3, 1, 4, 4", "2, 1, 1, 4, 4, 16"], lambda a, b: padded_channels(a)),
    converted("NCDHW", "FRACTAL_Z_3D", ["2, 3, 1, 1, 2", "1, 1, 1, 2, 1, 16, 16"], lambda a, b: padded_weights(a)),
    converted(
        "NDC1HWC0",
        "NCDHW",
        ["1, 2, 1, 4, 4, 16", "1, 16, 2, 4, 4"],
        lambda a, b: a.reshape(2, 16, 16).transpose(2, 0, 1),
    ),
    Row(
        f"SoftMax<T, false, false, true>(z, t, u, a, tmp, {INFO})",
        lambda a, b: strips(softmax(from_strips(a, 16, 32))),
    ),
    Row(
        "LogSoftMax<T, false, true>(z, t, u, a, tmp, LogSoftMaxTiling{}, {16, 32, 16, 32})",
        lambda a, b: strips(np.log10(softmax(from_strips(a, 16, 32)))),
        "half",
        slack=2,
    ),
    Row(
        f"SoftmaxFlashV2<T, false, false, false, true>(z, t, u, a, b, t, u, tmp, {INFO})",
        lambda a, b: strips(powers(from_strips(a, 16, 32))),
    ),
    Row(
        FLASH.format("a", "a", "false") + FLASH.format("z", "b", "true"),
        lambda a, b: softmax(np.hstack([a.reshape(8, 64), b.reshape(8, 64)]))[:, 64:],
        edges=False,
    ),
    Row(
        FLASH.format("a", "a", "false") + FLASH.format("b", "b", "true") + "Adds(z, t[N], T(0), 64)",
        lambda a, b: softmax(np.hstack([a.reshape(8, 64), b.reshape(8, 64)]))[:, :64].sum(1).repeat(8),
        "float",
        edges=False,
    ),
    Row(f"{V3} {flash_v3('a', 'false')} Adds(z, t, T(0), N)", lambda a, b: powers(shifted(a)), "half", edges=False),
    Row(
        f"{V3} {flash_v3('a', 'false')} {flash_v3('b', 'true')} Adds(z, t, T(0), N)", shifted_again, "half", edges=False
    ),
    Row(
        steps(OFFSETS, "BilinearInterpolation(z, a, at, b, uint64_t{128}, 2, false, 1, 128, 2, tmp)"),
        interpolated(lambda b: b[:4].reshape(2, 2, 1, 1)),
        "half",
        slack=8,
        limits=False,
    ),
    Row(
        steps(
            OFFSETS, "uint64_t all[] = {~0UL, ~0UL}; BilinearInterpolation(z, a, at, b, all, 2, true, 1, 128, 2, tmp)"
        ),
        interpolated(lambda b: b[:32].reshape(2, 2, 8, 1)),
        "half",
        slack=8,
        limits=False,
    ),
]

kernel, test_call_matches_numpy = formula_test(ROWS, "vector_formulas.h", N)
