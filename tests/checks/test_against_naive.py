"""The checkers' cells, pages, interned histories and clocks, against sets of single elements."""

import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

import kernscope

LOAD, STORE, COMPUTE, FLAG, DRAIN, PEEK = range(6)
PIPES = range(3)  # a step's kind is its pipe's number too
SIZE = 6144
SEEDS = range(150)


class Step(NamedTuple):
    block: int
    kind: int
    target: int = 0
    source: int = 0
    rows: int = 1
    length: int = 0
    gap: int = 0

    def elements(self, start, pitch):
        return [start + row * pitch + at for row in range(self.rows) for at in range(self.length)]

    def moves(self):
        """Pairs of the element read and the element written."""
        pitches = {
            LOAD: (self.length, self.length + self.gap),
            STORE: (-(-self.length // 16) * 16, self.length + self.gap),
            COMPUTE: (128, 128),
        }[self.kind]
        spaces = ["GM" if self.kind == kind else self.block for kind in (LOAD, STORE)]
        sides = zip(spaces, (self.source, self.target), pitches, strict=True)
        return list(
            zip(*([(space, at) for at in self.elements(start, pitch)] for space, start, pitch in sides), strict=True)
        )


@pytest.fixture(scope="module")
def kinds_of():
    with kernscope.load(Path(__file__).with_name("scripted.asc"), auto_sync=False) as kernel:

        def launch(steps):
            script = np.array([*steps, Step(-1, DRAIN)], np.int32)
            # The memory is a plain input, so that nothing is read back; the warning about that is left out.
            report = kernel.launch(2, np.zeros(SIZE, np.int16), script, len(script))
            return {finding.kind for finding in report.findings if "argument" not in finding.facts}

        yield launch


def random_move(rng, block=0, window=range(1800, 2400), kinds=PIPES):
    """The window straddles an edge of the shadow's pages."""
    kind, start = rng.choice(kinds), lambda: rng.choice(window) // 16 * 16
    target, source = start(), start()
    if kind == LOAD:
        return Step(
            block,
            kind,
            target,
            source + rng.randrange(16),
            rng.randint(1, 3),
            16 * rng.randint(1, 3),
            16 * rng.randrange(3),
        )
    if kind == STORE:
        return Step(
            block, kind, target + rng.randrange(16), source, rng.randint(1, 3), rng.randint(1, 40), rng.randrange(20)
        )
    return Step(
        block, kind, target, source if abs(target - source) >= 256 else target, rng.randint(1, 2), rng.randint(1, 128)
    )


def first_race(steps):
    """The index of the first step that conflicts with one that is not known to have finished."""
    issued = {(block, pipe): set() for block in (0, 1) for pipe in PIPES}
    known, touched = {lane: set() for lane in issued}, {}
    for index, step in enumerate(steps):
        if step.kind == FLAG:
            source = step.block, step.source
            known[step.block, step.target] |= known[source] | issued[source]
        elif step.kind == DRAIN:
            for pipe in PIPES:
                known[step.block, pipe] = set().union(*(issued[step.block, other] for other in PIPES))
        else:
            reads, writes = map(set, zip(*step.moves(), strict=True))
            for earlier, (read, written) in touched.items():
                if earlier not in known[step.block, step.kind] and (writes & (read | written) or reads & written):
                    return index
            touched[index] = reads, writes
            issued[step.block, step.kind].add(index)
    return None


def check_races(kinds_of, steps, kind):
    index = first_race(steps)
    assert kinds_of(steps[:index]) == set()
    if index is not None:
        assert kinds_of(steps[: index + 1]) == {kind}
    return index is not None


def test_races_between_pipes(kinds_of):
    raced = []
    for seed in SEEDS:
        rng, steps = random.Random(seed), []
        for _ in range(8):
            steps += [
                random_move(rng),
                *(Step(0, FLAG, rng.choice(PIPES), rng.choice(PIPES)) for _ in range(rng.randrange(14))),
            ]
        raced.append(check_races(kinds_of, steps, "pipe-race"))
    assert 0.2 < np.mean(raced) < 0.9


def test_races_between_cores(kinds_of):
    raced = []
    for seed in SEEDS:
        rng = random.Random(seed)
        moves = [random_move(rng, block, range(1200, 3000), (LOAD, STORE)) for block in (0, 0, 0, 0, 1, 1, 1, 1)]
        steps = [step for move in moves for step in (move, Step(move.block, DRAIN))]
        raced.append(check_races(kinds_of, steps, "core-race"))
    assert 0.2 < np.mean(raced) < 0.9


def test_undefined_elements_are_followed(kinds_of):
    outcomes = []
    for seed in SEEDS:
        rng, defined = random.Random(seed), {("GM", at) for at in range(SIZE)}
        moves = [random_move(rng, window=range(1900, 2200)) for _ in range(14)]
        for move in moves:
            after = {target: source in defined for source, target in move.moves()}
            defined = defined - set(after) | {target for target, known in after.items() if known}
        for at in rng.sample(range(1900, 2300), 3):
            steps = [step for move in moves for step in (move, Step(0, DRAIN))] + [Step(0, PEEK, source=at)]
            assert kinds_of(steps) == (set() if (0, at) in defined else {"uninitialized-read"})
            outcomes.append((0, at) in defined)
    assert 0.2 < np.mean(outcomes) < 0.8


def test_bounds_are_exact(kinds_of):
    outcomes = []
    for seed in SEEDS:
        step = random_move(random.Random(seed), window=range(SIZE - 200, SIZE - 16))
        inside = all(at < SIZE for move in step.moves() for _, at in move)
        assert kinds_of([step]) == (set() if inside else {"out-of-bounds"}), step
        outcomes.append(inside)
    assert 0.2 < np.mean(outcomes) < 0.8
