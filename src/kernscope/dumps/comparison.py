"""Comparing two dumps, or a dump with golden data, as the report of `dump diff`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kernscope.dumps.binary_reader import is_binary_dump
from kernscope.dumps.difference import Difference
from kernscope.dumps.model import Dump, Tensor, plural
from kernscope.dumps.pairing import Pair, Pairing, load_golden, pair_dumps, pair_golden
from kernscope.dumps.reading import StrPath, read_dump
from kernscope.dumps.summary import runs_of, runs_text
from kernscope.errors import InputError, UsageError
from kernscope.report import Finding, Report

_LISTED = 8
_ADVICE = {
    "length": "check the element count that each side passes to the dump",
    "unwritten": "check that this side writes the whole tensor, the tail too, before the checkpoint",
    "all-zero": "check that the data is written, and waited for, before this checkpoint",
    "shifted": "check the offset of the copy or the slice that feeds this checkpoint",
    "tail": "check the last tile's length, the mask, and counts that are rounded down to 32 bytes",
    "every-nth": "check strides, masks and the element size",
    "columns": "check each row's length, padding and stride",
    "one-block": "check this block's offset and its share of the tiling",
}
_DEFAULT_ADVICE = "look at the operations just before this checkpoint"


@dataclass(frozen=True)
class Comparison:
    """`report` says where two sides part; `difference_maps` draws it."""

    report: Report
    _differences: Sequence[Difference]


def diff_dumps(
    a: StrPath | Dump,
    b: StrPath | Dump,
    *,
    desc: int | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    dtype: str | None = None,
    offset: int = 0,
    block_stride: int | None = None,
) -> Comparison:
    """Compare two dumps, at every checkpoint or only at `desc`.

    One side may be golden data: a .npy file, or a .bin file of raw `dtype` values (by default the dump's type). Block n
    then starts at its element `offset + n * block_stride`.
    """
    if not all(tolerance is None or tolerance >= 0 for tolerance in (rtol, atol)):
        raise UsageError("a tolerance is a number from 0 up")
    golden_a, golden_b = _golden_path(a), _golden_path(b)
    if golden_a and golden_b:
        raise InputError(f"neither {a} nor {b} holds a dump")
    dumps = [_read(side) for side, golden in ((a, golden_a), (b, golden_b)) if not golden]
    sides = [[tensor for tensor in dump.tensors if desc in (None, tensor.desc)] for dump in dumps]
    findings = [finding for dump in dumps for finding in dump.findings]
    if not any(sides):
        wanted = "tensor" if desc is None else f"tensor with desc {desc}"
        findings.append(InputError(f"there is no {wanted} to compare").finding)
        pairing = Pairing()
    elif golden := golden_a or golden_b:
        pairing = _against_golden(sides[0], golden, dtype, offset, block_stride)
        if golden_a:
            pairing.pairs = [Pair(pair.b, pair.a, pair.occurrence, pair.step) for pair in pairing.pairs]
    elif dtype or offset or block_stride is not None:
        raise UsageError("--dtype, --offset and --block-stride describe golden data, and both sides are dumps")
    else:
        pairing = pair_dumps(*sides)
    pairing.pairs.sort(key=lambda pair: (pair.step, pair.named.block or 0))
    differences = [Difference(pair, rtol, atol) for pair in pairing.pairs]
    findings = [*_mismatch(differences), *_one_sided(pairing), *findings, *_caveats(differences)]
    result = {
        "pairs": [_describe(difference) for difference in differences],
        "only_a": [_identity(tensor) for tensor in pairing.only_a],
        "only_b": [_identity(tensor) for tensor in pairing.only_b],
        "notes": pairing.notes,
    }
    complete = not any(finding.kind == InputError.kind for finding in findings)
    return Comparison(Report("dump diff", findings, result, complete), differences)


def _read(side: StrPath | Dump) -> Dump:
    return side if isinstance(side, Dump) else read_dump(side)


def _golden_path(side: StrPath | Dump) -> Path | None:
    if isinstance(side, Dump) or not (path := Path(side)).is_file():
        return None
    if path.suffix.lower() == ".bin":
        data = path.read_bytes()
        return path if data and not is_binary_dump(data) and b"DumpTensor:" not in data else None
    return path if path.suffix.lower() == ".npy" else None


def _against_golden(tensors: list[Tensor], path: Path, dtype: str | None, offset: int, stride: int | None) -> Pairing:
    checkpoints = sorted({tensor.desc for tensor in tensors})
    if len(checkpoints) > 1:
        message = f"the dump has the checkpoints {_listed(checkpoints)}, and {path} can stand for only one"
        raise UsageError(message, help="choose it with --desc")
    return pair_golden(tensors, load_golden(path, dtype or tensors[0].dtype), str(path), offset, stride)


def _identity(tensor: Tensor) -> dict[str, Any]:
    return {"block": tensor.block, "core": tensor.core, "desc": tensor.desc}


def _describe(difference: Difference) -> dict[str, Any]:
    return _identity(difference.pair.named) | {
        "occurrence": difference.pair.occurrence,
        "agrees": not difference.differs,
        "compared": difference.compared,
        "differing": difference.count,
        "max_difference": float(difference.distances().max()) if difference.count else 0.0,
        "rtol": difference.tolerance.rtol,
        "atol": difference.tolerance.atol,
    }


def _mismatch(differences: Sequence[Difference]) -> Iterator[Finding]:
    """One finding for the earliest pair that differs: what follows it has usually inherited the difference."""
    wrong = [difference for difference in differences if difference.differs]
    if not wrong:
        return
    first = wrong[0]
    pair, tensor = first.pair, first.pair.named
    patterns = dict(first.patterns())
    owners = {other.pair.named.owner for other in differences if other.pair.named.desc == tensor.desc}
    failing = list(dict.fromkeys(other.pair.named.owner for other in wrong if other.pair.named.desc == tensor.desc))
    notes = []
    if len(failing) > 1:
        notes.append(f"this checkpoint differs on {len(failing)} of {len(owners)} blocks: {_listed(failing)}")
    elif len(owners) > 1:
        patterns["one-block"] = f"only {tensor.owner} differs at this checkpoint, of {len(owners)} blocks"
    earlier = [
        other.pair for other in differences[: differences.index(first)] if other.pair.named.owner == tensor.owner
    ]
    if earlier:
        notes.append(f"they still agree at checkpoint {earlier[-1].named.desc}, this block's dump before it")
    if later := list(dict.fromkeys(other.pair.named.desc for other in wrong if other.pair.named.desc != tensor.desc)):
        notes.append(f"later checkpoints that differ: {_listed(later)}")
    facts = _describe(first) | {"pattern": next(iter(patterns), None), "patterns": list(patterns)}
    del facts["agrees"]
    if first.count:
        index = facts["index"] = int(np.argmax(first.wrong))
        extent = f"{first.count} of {first.compared} elements differ"
        labels = [
            f"element {index} is {'undefined' if unwritten[index] else _number(values[index].item())}"
            for values, unwritten in zip(first.values(), first.unwritten.values(), strict=True)
        ]
        notes.insert(
            0,
            f"at elements {runs_text(runs_of(first.wrong), first.count)}; by up to {facts['max_difference']:.6g} "
            f"(rtol {first.tolerance.rtol:.3g}, atol {first.tolerance.atol:.3g})",
        )
    else:
        extent, labels = "the lengths differ", [f"{length} elements" for length in first.lengths]
    again = f" (occurrence {pair.occurrence})" if pair.occurrence else ""
    yield Finding(
        "dump-mismatch",
        "error",
        f"A and B first differ at checkpoint {tensor.desc} of {tensor.owner}{again}: {extent}",
        count=len(wrong),
        locations=[pair.a.location(f"A: {labels[0]}"), pair.b.location(f"B: {labels[1]}")],
        facts=facts,
        notes=[*patterns.values(), *notes],
        help=next((_ADVICE[name] for name in patterns if name in _ADVICE), _DEFAULT_ADVICE),
    )


def _one_sided(pairing: Pairing) -> Iterator[Finding]:
    for side, tensors in (("A", pairing.only_a), ("B", pairing.only_b)):
        if not tensors:
            continue
        first = tensors[0]
        owners = defaultdict(list)
        for tensor in tensors:
            owners[tensor.desc].append(tensor.owner)
        places = [f"checkpoint {desc}: {_listed(list(dict.fromkeys(names)))}" for desc, names in owners.items()]
        yield Finding(
            "dump-mismatch",
            "error",
            f"only {side} has {plural(len(tensors), 'tensor')}, first at checkpoint {first.desc} of {first.owner}",
            count=len(tensors),
            locations=[first.location("the other side has no such tensor")],
            facts=_identity(first) | {"pattern": "one-sided", "patterns": ["one-sided"], "side": side},
            notes=places[:_LISTED] if len(tensors) > 1 else [],
            help="check the block count, loop bounds and dump space of both runs; --desc compares one checkpoint",
        )


def _caveats(differences: Sequence[Difference]) -> Iterator[Finding]:
    skipped = sum(
        max(d.pair.a.values.size, d.pair.b.values.size) - d.compared for d in differences if not d.lengths_differ
    )
    if skipped:
        message = f"{plural(skipped, 'element')} could not be compared: undefined on both sides, or left out of a text"
        if any(difference.compared for difference in differences):
            yield Finding("dump-partial", "warning", message)
        else:
            yield InputError(message).finding
    for types in sorted({(d.pair.a.dtype, d.pair.b.dtype) for d in differences if d.pair.a.dtype != d.pair.b.dtype}):
        message = f"A has {types[0]} where B has {types[1]}; they are compared as numbers, with the looser tolerance"
        yield Finding("dump-partial", "warning", message)


def _number(value: float) -> str:
    return str(value) if isinstance(value, int) else f"{value:.8g}"


def _listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:_LISTED])) + (", ..." if len(items) > _LISTED else "")
