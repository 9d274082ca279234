"""The operands of the threads' maths, and references for rounding and for the functions that NumPy lacks."""

import math
from statistics import NormalDist

import ml_dtypes
import numpy as np
from formulas import TYPES

THREADS = 256
EXACT = np.longdouble
TO_WHOLE = {
    "rn": np.rint,
    "rz": np.trunc,
    "rd": np.floor,
    "ru": np.ceil,
    "rna": lambda x: np.trunc(x + np.copysign(0.5, x)),
}


def _floats(seed):
    """Edges, ties in each 16-bit type, and numbers of every size. Two seeds pair the edges off differently."""
    rng = np.random.default_rng(seed)
    edges = np.array(
        [0, np.inf, np.nan, 0.5, 1, 1.5, 2.5, 2049, 2051, 257, 259, 65504, 65519, 65520, 7e4, 2.0**31, 3.4e38]
    )
    edges = np.append(edges, [2.0**-24, 2.0**-25, 2.0**-140, 2.0**63, 2.0**64, 460, 470])
    edges = np.concatenate([edges, -edges])
    zeros = [0.0, -0.0] if seed % 2 else [-0.0, 0.0]
    wide = rng.normal(size=40) * 10.0 ** rng.uniform(-9, 9, 40)
    parts = [zeros, edges, np.roll(edges, 7 * seed), wide, rng.uniform(-1, 1, 60), rng.uniform(-9, 9, THREADS)]
    return np.concatenate(parts)[:THREADS]


def _integers(seed):
    rng = np.random.default_rng(seed)
    edges = [0, 1, 257, 2049, 2051, 65519, 65520, 2**24 + 1, 2**24 + 3, 2**31 - 1, 2**31, 2**40 + 2**32 + 1, 2**63 - 1]
    edges = np.roll([*edges, *(-edge for edge in edges), -(2**63)], seed)
    wide = rng.integers(-(2**63), 2**63 - 1, THREADS) >> rng.integers(0, 64, THREADS)
    return np.concatenate([edges, wide])[:THREADS]


def _moderate(seed):
    return np.random.default_rng(seed).uniform(0.5, 8, THREADS)


STEMS = {
    "f": ("float", _floats),
    "h": ("half", _floats),
    "b": ("bfloat16_t", _floats),
    "m": ("float", _moderate),
    "i": ("int32_t", _integers),
    "u": ("uint32_t", _integers),
    "l": ("int64_t", _integers),
    "w": ("uint64_t", _integers),
}
with np.errstate(all="ignore"):
    OPERANDS = {
        f"{stem}{seed}": make(seed).astype(TYPES[cpp]) for stem, (cpp, make) in STEMS.items() for seed in (1, 2, 3)
    }


def exact(x):
    return x.astype(EXACT) if x.dtype.kind in "iu" or x.dtype == EXACT else x.astype(np.float64).astype(EXACT)


def to_integer(x, dtype, mode):
    limits = np.iinfo(dtype)
    whole = np.clip(TO_WHOLE[mode](exact(x)), EXACT(limits.min), EXACT(limits.max))
    return np.where(np.isnan(whole), 0, whole).astype(dtype)


def to_float(x, dtype, mode):
    """Chooses between the two numbers of `dtype` around `x`. Infinity stands at the next power of two."""
    x, bits = exact(x), np.dtype(f"u{np.dtype(dtype).itemsize}")
    size, top = np.abs(x), EXACT(2) ** ml_dtypes.finfo(dtype).maxexp

    def value(code):
        return np.minimum(exact(code.view(dtype)), top)

    near = size.astype(np.float32).astype(dtype).view(bits)
    below = near - (value(near) > size).astype(bits)
    above = below + (value(below) < np.minimum(size, top)).astype(bits)
    past_middle, odd = 2 * size - value(below) - value(above), below % 2 == 1
    outwards = {
        "rn": (past_middle > 0) | (past_middle == 0) & odd,
        "rna": past_middle >= 0,
        "rz": False,
        "rd": x < 0,
        "ru": x > 0,
        "ro": ~odd,
    }[mode]
    return np.copysign(exact(np.where(outwards, above, below).view(dtype)), x)


def saturated(x, largest):
    return np.where(np.isnan(x), 0, np.clip(x, -float(largest), float(largest)))


def _hifloat8(code):
    """After the sign, a prefix says how many bits the exponent has. Those are a sign, then a size less its first 1."""
    text = f"{code & 127:07b}"
    if text.startswith("0000"):
        size = 2.0 ** (code % 8 - 23) if code % 8 else math.nan if code else 0
    else:
        prefix, width = next(
            p for p in (("11", 4), ("10", 3), ("01", 2), ("001", 1), ("0001", 0)) if text.startswith(p[0])
        )
        field, fraction = text[len(prefix) :][:width], text[len(prefix) + width :]
        exponent = int("1" + field[1:], 2) * (-1 if field[0] == "1" else 1) if width else 0
        size = (1 + int(fraction, 2) / 2 ** len(fraction)) * 2.0**exponent
    return (math.inf if size > 2**15 else size) * (-1 if code & 128 else 1)


HIFLOAT8 = np.array([_hifloat8(code) for code in range(256)])


def to_hifloat8(x, hybrid):
    """It goes outwards from half a step on. Hybrid rounding takes that threshold from the number's own low bits."""
    size, sizes = np.abs(x).astype(float), np.sort(HIFLOAT8[:128])
    places = np.minimum(sizes, 1.5 * 2**15)
    below = np.minimum(np.searchsorted(places, size, side="right") - 1, 126)
    own = x.view(np.uint32) % 2**14 / 2**14 if x.dtype == np.float32 else x.view(np.uint16) % 2 / 2 + 0.25
    threshold = np.where(hybrid & ((size >= 16) | (size < 1 / 8)) & (size >= 2.0**-23), own, 0.5)
    chosen = sizes[below + (size - places[below] >= threshold * np.diff(places)[below])]
    return np.where(np.isnan(x), np.nan, np.copysign(chosen, x)) + 0.0


def each(function):
    return np.vectorize(function, otypes=[float])


@each
def inverse_normal(p):
    return NormalDist().inv_cdf(p) if 0 < p < 1 else {0: -math.inf, 1: math.inf}.get(p, math.nan)


def inverse_erf(x):
    near_zero = x * math.sqrt(math.pi) / 2
    return np.where(abs(x) < 1e-4, near_zero, -inverse_normal((1 - x) / 2) / math.sqrt(2))


def _integral(function, end):
    points, weights = np.polynomial.legendre.leggauss(120)
    return weights @ function((points[:, None] + 1) * end / 2) * end / 2


def bessel_j(n, x):
    return _integral(lambda t: np.cos(n * t - x * np.sin(t)), np.pi) / np.pi


def bessel_y(n, x):
    tail = _integral(lambda t: (np.exp(n * t) + (-1) ** n * np.exp(-n * t)) * np.exp(-x * np.sinh(t)), 7)
    return (_integral(lambda t: np.sin(x * np.sin(t) - n * t), np.pi) - tail) / np.pi


def bessel_i(n, x):
    return _integral(lambda t: np.exp(x * np.cos(t)) * np.cos(n * t), np.pi) / np.pi


def scaled_erfc(x):
    return _integral(lambda t: np.exp(-t * t - 2 * x * t), 7) * 2 / math.sqrt(math.pi)
