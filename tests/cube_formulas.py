"""What the tables of the cube's calls share; see formulas.py."""

import numpy as np
from formulas import Row

HALVES = "half>float"
LOAD, MULTIPLY, STORE = "m.load()", "m.multiply()", "m.store()"
FINISH = f"{MULTIPLY}; {STORE}"


def product(a, b):
    return (a[:, None] * b).sum(2)


def strips(a, width=16):
    return a.reshape(32, -1, width).transpose(1, 0, 2)


def fractals(a):
    """The matrix that these bytes are when they are read as four fractals, row by row."""
    return a.reshape(2, 2, 16, 16).transpose(0, 2, 1, 3).reshape(32, 32)


def shifted(a):
    return np.vstack([np.full(32, 2), a[:-1]])


def hf32(a, ties_away):
    step = 2.0 ** (np.frexp(a)[1] - 12)
    return step * (np.trunc(a / step + np.copysign(0.5, a)) if ties_away else np.rint(a / step))


def cube_row(code, expected, types=HALVES, **options):
    return Row(code, expected, types, **{"slack": 20, "limits": False} | options)
