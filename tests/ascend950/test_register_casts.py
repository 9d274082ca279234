"""Every conversion between registers, as `Reg::Cast` and by each of its names in the C API, against NumPy."""

import itertools

import ml_dtypes
import numpy as np
import pytest
from ascend950.thread_numbers import HIFLOAT8, OPERANDS, TO_WHOLE, exact, saturated, to_float, to_hifloat8
from formulas import TYPES
from support import ROOT

import kernscope

MODES = {"rn": "RINT", "rna": "ROUND", "rd": "FLOOR", "ru": "CEIL", "rz": "TRUNC", "ro": "ODD", "rh": "HYBRID"}
FIVE = "rn rna rd ru rz"
CPP = {"e4m3": "fp8_e4m3fn_t", "e5m2": "fp8_e5m2_t", "hif8": "hifloat8_t", "half": "half", "float": "float"}
CPP |= {"e2m1x2": "fp4x2_e2m1_t", "e1m2x2": "fp4x2_e1m2_t", "e8m0": "fp8_e8m0_t"}
CODES = np.arange(256, dtype=np.uint8)
SIGNS = np.repeat([1.0, -1.0], 8)
# The numbers that the codes of the small types stand for.
NUMBERS = {
    "e4m3": CODES.view(ml_dtypes.float8_e4m3fn).astype(float),
    "e5m2": CODES.view(ml_dtypes.float8_e5m2).astype(float),
    "e8m0": np.r_[0, 2.0 ** np.arange(-126, 128), np.nan],
    "hif8": HIFLOAT8,
    "e2m1x2": np.tile([0, 0.5, 1, 1.5, 2, 3, 4, 6], 2) * SIGNS,
    "e1m2x2": np.tile(np.arange(8) / 4, 2) * SIGNS,
    "int4x2": np.r_[0:8, -8:0].astype(float),
}
# A source, its targets, their roundings, and whether they have a saturating form.
FAMILIES = [
    ("int4x2", "int16 half bfloat16", "", False),
    ("int8", "int16 int32 half", "", False),
    ("uint8", "uint16 uint32 half", "", False),
    ("int16", "int32 uint32 float", "", False),
    ("int16", "uint8 int4x2", "", True),
    ("int16", "half", FIVE, False),
    ("uint16", "uint32", "", False),
    ("uint16", "uint8", "", True),
    ("int32", "int64", "", False),
    ("int32", "uint8 int16 uint16", "", True),
    ("int32", "float", FIVE, False),
    ("uint32", "uint8 int16 uint16", "", True),
    ("int64", "int32", "", True),
    ("int64", "float", FIVE, False),
    *[(source, "bfloat16", "", False) for source in ("e2m1x2", "e1m2x2", "e8m0")],
    *[(source, "float", "", False) for source in ("e4m3", "e5m2", "hif8", "half", "bfloat16")],
    ("hif8", "half", "", False),
    ("half", "int4x2 int8 uint8 int16", FIVE, True),
    ("half", "int32 bfloat16", FIVE, False),
    ("half", "hif8", "rna rh", True),
    ("bfloat16", "int32 half", FIVE, True),
    ("bfloat16", "e2m1x2 e1m2x2", FIVE, False),
    ("float", "int16 int32 int64 bfloat16", FIVE, True),
    ("float", "half", f"{FIVE} ro", True),
    ("float", "e4m3 e5m2", "rn", True),
    ("float", "hif8", "rna rh", True),
]
NOT_IN_THE_C_API = {("int16", "int4x2"), ("e8m0", "bfloat16")}


def cpp(name):
    return CPP.get(name, f"{name}_t")


def bits(name):
    return (4 if name.endswith("x2") else 8) if name in NUMBERS else 8 * np.dtype(TYPES[cpp(name)]).itemsize


def slots(source, target):
    return max(bits(source), bits(target)) // min(bits(source), bits(target))


CASES = [
    (source, target, mode, saturates, slot)
    for source, targets, modes, has_saturation in FAMILIES
    for target in targets.split()
    for mode, saturates in itertools.product(modes.split() or [""], [False, True][: 1 + has_saturation])
    for slot in range(slots(source, target))
]
SOURCES = sorted({case[0] for case in CASES})


def statement(source, target, mode, saturates, slot):
    """`Cast` takes the last slot of one rounding, and the C API all."""
    register = f"inputs[{SOURCES.index(source)}]"
    name = "_".join(filter(None, [f"asc_{source}2{target}", mode, "sat" * saturates, f"v{slot + 1}" * bool(slot)]))
    code = f"{name}((vector_{cpp(target)}&)z, (vector_{cpp(source)}&){register}, m); keep(out, z, all);"
    if (source, target) in NOT_IN_THE_C_API:
        code = ""
    elif mode not in ("", "rn", "rna") or slot < slots(source, target) - 1:
        return code
    trait = f"RegLayout({slot}), SatMode({saturates:d}), MaskMergeMode::ZEROING"
    trait += f", RoundMode::CAST_{MODES[mode]}" if mode else ""
    call = f"Cast<DefaultType, DefaultType, trait>(as<{cpp(target)}>(z), as<{cpp(source)}>({register}), m)"
    return f"{code} {{ static constexpr CastTrait trait = {{{trait}}}; {call}; }} keep(out, z, all);"


RESULTS = [case for case in CASES for _ in range(statement(*case).count("keep("))]
GENERATED = "\n".join(statement(*case) for case in CASES)
SOURCE = f"""#include "register_formulas.h"
void keep(uint8_t*& out, RegTensor<uint8_t>& z, MaskReg& all) {{
  StoreAlign<uint8_t, PostLiteral::POST_MODE_UPDATE>(out, z, 256, all);
}}
KERNEL void casts(GM_ADDR given, GM_ADDR results) {{
  constexpr uint32_t kSources = {len(SOURCES)}, kResults = {len(RESULTS)};
  AscendC::LocalTensor<uint8_t> room(AscendC::TPosition::VECCALC, 0, 256 * (kSources + 1 + kResults));
  uint8_t* const in = (uint8_t*)room.GetPhyAddr();
  uint8_t* const first = in + 256 * (kSources + 1);
  AscendC::SetCtrlSpr<60, 60>(0);
  asc_copy_gm2ub(in, given, 256 * (kSources + 1));
  asc_sync();
  __VEC_SCOPE__ {{
    RegTensor<uint8_t> inputs[kSources], z;
    MaskReg m, all = CreateMask<uint8_t>();
    for (uint32_t index = 0; index < kSources; ++index) LoadAlign(inputs[index], in + 256 * index);
    LoadAlign(z, in + 256 * kSources);
    Compares<uint8_t, CMPMODE::NE>(m, z, 0, all);
    uint8_t* out = first;
{GENERATED}
  }}
  asc_sync();
  asc_copy_ub2gm(results, first, 256 * kResults);
  AscendC::SetCtrlSpr<60, 60>(1);
}}
"""


def register_of(name, number):
    if name in NUMBERS:
        return np.roll(CODES, number)
    dtype = np.dtype(TYPES[cpp(name)])
    with np.errstate(all="ignore"):
        operands = OPERANDS["l1" if dtype.kind in "iu" else "f1"].astype(dtype)
    return operands.view(np.uint8).reshape(-1, 256)[number % dtype.itemsize]


def numbers_in(register, name):
    if name not in NUMBERS:
        return exact(register.view(TYPES[cpp(name)]))
    return exact(NUMBERS[name][np.c_[register & 15, register >> 4].ravel() if bits(name) == 4 else register])


def to_whole(x, target, mode, saturates):
    width, signed = bits(target), target.startswith("int")
    least = -(1 << width - 1) if signed else 0
    clamped = np.clip(TO_WHOLE[mode](np.where(np.isnan(x), 0, x)), least, exact(np.uint64((1 << width) - 1 + least)))
    if saturates:
        return clamped
    whole = TO_WHOLE[mode](np.where(np.isfinite(x), x, clamped))
    return np.array([(int(each) - least) % (1 << width) + least for each in whole], x.dtype)


def to_four_bits(x, target, mode):
    sizes = NUMBERS[target][:8]
    place = np.copysign(np.interp(np.abs(np.where(np.isnan(x), 0, x)).astype(float), sizes, np.arange(8)), x)
    return np.copysign(sizes[np.abs(TO_WHOLE[mode](place)).astype(int)], x)


def converted(x, source, target, mode, saturates):
    if "int" in target:
        return to_whole(x, target, mode, saturates or (source, target) == ("int16", "uint32"))
    if bits(target) == 4:
        return to_four_bits(x, target, mode)
    if target == "hif8":
        rounded, largest = to_hifloat8(x.astype(np.float32).astype(TYPES[source]), hybrid=mode == "rh"), 2**15
    elif target in NUMBERS:
        dtype = ml_dtypes.float8_e4m3fn if target == "e4m3" else ml_dtypes.float8_e5m2
        largest = ml_dtypes.finfo(dtype).max
        rounded = (saturated(x, largest) if saturates else x).astype(np.float32).astype(dtype).astype(float)
    else:
        rounded, largest = to_float(x, TYPES[cpp(target)], mode), ml_dtypes.finfo(TYPES[cpp(target)]).max
        inwards = np.isfinite(x) & {"rz": True, "ro": True, "rd": x > 0, "ru": x < 0}.get(mode, False)
        rounded = np.where(inwards, saturated(rounded, largest), rounded)  # as in IEEE 754, this never overflows
    return saturated(rounded, largest) if saturates else rounded


def check(found, given, mask, source, target, mode, saturates, slot):
    """A unit is one element, or two if either type has 4 bits."""
    unit, ratio = (2 if 4 in (bits(source), bits(target)) else 1), slots(source, target)
    x = numbers_in(given, source).reshape(-1, unit)
    enabled = mask[:: 256 // len(x), None] != 0
    y = np.where(enabled, converted(x.ravel(), source, target, mode or "rn", saturates).reshape(x.shape), 0)
    if bits(source) < bits(target):
        expected = y[slot::ratio]
    else:
        expected = np.zeros((len(y) * ratio, unit), y.dtype)
        expected[slot::ratio] = y
    np.testing.assert_array_equal(numbers_in(found, target), expected.ravel(), f"{source} {target} {mode} {saturates}")


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("casts") / "casts.asc"
    path.write_text(SOURCE)
    with kernscope.load(path, include_dirs=ROOT / "tests" / "include", chip="950") as loaded:
        yield loaded


def test_every_cast(kernel):
    for number in range(3):
        mask = (np.random.default_rng(number).random(256) < 0.9).astype(np.uint8)
        given = np.stack([*(register_of(name, number) for name in SOURCES), mask])
        results = np.zeros((len(RESULTS), 256), np.uint8)
        report = kernel.launch(1, given, kernscope.inout(results))
        assert report.findings == [], str(report)
        with np.errstate(all="ignore"):
            for found, case in zip(results, RESULTS, strict=True):
                check(found, given[SOURCES.index(case[0])], mask, *case)
