"""Makes a failing shape small."""

from collections.abc import Iterable, Sequence

from kernscope.sweeping.choosing import edges_of
from kernscope.sweeping.job import Case, Types
from kernscope.sweeping.running import Outcome
from kernscope.sweeping.space import Space
from kernscope.sweeping.workers import Workers

_MOST_ROUNDS = 4
_FIRST_FEW = 9
_MOST_OTHER_TYPES = 3


def smallest(
    failure: Outcome, space: Space, others: Sequence[Types], workers: Workers, cores: Sequence[int]
) -> Outcome:
    """Wider types often meet the same fault with fewer elements."""
    failure = _shrunk(failure, space, workers, cores)
    retyped = [Case(failure.case.point, types) for types in others if types != failure.case.types]
    for outcome in list(workers.outcomes(retyped[:_MOST_OTHER_TYPES])):
        if outcome.verdict == "failed" and _fault(outcome) == _fault(failure):
            failure = min(
                failure, _shrunk(outcome, space, workers, cores), key=lambda each: sum(each.case.point.values())
            )
    return failure


def _shrunk(failure: Outcome, space: Space, workers: Workers, cores: Sequence[int]) -> Outcome:
    """One variable at a time. A bug often needs a remainder, so the small values are tried before any is halved."""
    seen: dict[tuple[object, ...], Outcome] = {}

    def first_alike(name: str, values: Iterable[int]) -> Outcome | None:
        cases = (Case(failure.case.point | {name: value}, failure.case.types) for value in values)
        for outcome in workers.outcomes(case for case in cases if case.identity not in seen):
            seen[outcome.case.identity] = outcome
            if outcome.verdict == "failed" and _fault(outcome) == _fault(failure):
                return outcome
        return None

    for _ in range(_MOST_ROUNDS):
        before = failure
        for name, values in space.ranges.items():
            small = sorted({*values[:_FIRST_FEW], *edges_of(values, cores)})
            failure = first_alike(name, (each for each in small if each < failure.case.point[name])) or failure
            low, high = -1, values.index(failure.case.point[name])
            while high - low > 1:
                middle = (low + high) // 2
                smaller = first_alike(name, [values[middle]])
                failure, low, high = (smaller, low, middle) if smaller else (failure, middle, high)
        if failure is before:
            break
    return failure


def _fault(outcome: Outcome) -> str:
    """An overrun that shrinks into the allocator's padding is no longer an error, and so not the same."""
    errors = [finding for finding in outcome.findings if finding.severity == "error"]
    return (errors or outcome.findings)[0].kind
