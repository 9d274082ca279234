"""The 950's floats of 8 and 4 bits, each as the list of its values by code."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache

SMALL_FLOATS = ("float8_e4m3fn", "float8_e5m2", "float8_e8m0fnu", "hifloat8", "float4_e2m1fn", "float4_e1m2")
# HiFloat8 is tapered: after the sign, a prefix says how many bits the exponent takes from the fraction.
_EXPONENT_WIDTHS = {"11": 4, "10": 3, "01": 2, "001": 1, "0001": 0}


@cache
def values_by_code(name: str) -> tuple[float, ...]:
    if name == "float8_e8m0fnu":
        return (*(2.0 ** (code - 127) for code in range(255)), math.nan)
    if name == "hifloat8":
        sizes = list(_tapered())
        sizes[sizes.index(max(sizes))] = math.inf
        return (*sizes, math.nan, *(-size for size in sizes[1:]))
    sizes = {
        "float8_e4m3fn": [*_plain(127, 3, -6), math.nan],
        "float8_e5m2": [*_plain(124, 2, -14), math.inf, *[math.nan] * 3],
        "float4_e2m1fn": [*_plain(8, 1, 0)],
        "float4_e1m2": [*_plain(8, 2, 0)],
    }[name]
    return (*sizes, *(-size for size in sizes))


def _plain(count: int, fraction_bits: int, least_exponent: int) -> Iterator[float]:
    """An exponent and a fraction, as in IEEE 754."""
    for code in range(count):
        field = max(code >> fraction_bits, 1) - 1
        yield math.ldexp(code - (field << fraction_bits), least_exponent + field - fraction_bits)


def _tapered() -> Iterator[float]:
    yield from (0.0, *(2.0 ** (code - 23) for code in range(1, 8)))
    for code in range(8, 128):
        bits = f"{code:07b}"
        prefix, width = next(pair for pair in _EXPONENT_WIDTHS.items() if bits.startswith(pair[0]))
        exponent, fraction = bits[len(prefix) :][:width], bits[len(prefix) + width :]
        power = int("1" + exponent[1:], 2) * (-1 if exponent[0] == "1" else 1) if width else 0
        yield math.ldexp(1 + int(fraction, 2) / 2 ** len(fraction), power)
