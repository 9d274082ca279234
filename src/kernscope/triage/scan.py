"""Reading every input into one store of events, in a pool of processes when that pays."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from kernscope.reading.files import STANDARD_INPUT, files_under, opened
from kernscope.reading.unpacking import reason
from kernscope.triage.events import EventStore
from kernscope.triage.reader import read_events
from kernscope.triage.sources import Tally, read_logs

Progress = Callable[[int, int], None]
"""Called with the bytes done and the bytes in all, which is 0 for a pipe."""

_BATCH_SIZE = 32 << 20
_DEFAULT_JOBS = 4


@dataclass
class Scan:
    """All that is kept of the logs. It is small, and is what a worker or a node sends back."""

    store: EventStore = field(default_factory=EventStore)
    tally: Tally = field(default_factory=Tally)

    def merge(self, other: "Scan") -> None:
        self.store.merge(other.store)
        self.tally.merge(other.tally)


@dataclass(frozen=True)
class _Input:
    path: str
    size: int
    named: bool


def scan(paths: Sequence[str], jobs: int | None = None, progress: Progress | None = None) -> Scan:
    result = Scan()
    inputs = list({os.path.realpath(one.path): one for one in _inputs(paths, result.tally)}.values())
    total, done = sum(one.size for one in inputs), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    batches = list(_batches(inputs))
    jobs = min(jobs or min(os.cpu_count() or 1, _DEFAULT_JOBS), len(batches))
    if jobs > 1 and all(one.size or not one.named for one in inputs):  # a worker cannot read our pipes
        _scan_in_pool(batches, jobs, result, advance)
    else:
        result.merge(_scan_batch(inputs, advance))
    for folder in paths:
        prefix = str(Path(folder))
        if Path(folder).is_dir() and not result.tally.logs and not result.tally.problems:
            result.tally.problems.append((prefix, "the folder holds no log"))
    return result


def _inputs(paths: Sequence[str], tally: Tally) -> Iterator[_Input]:
    for path in paths:
        if path != STANDARD_INPUT and Path(path).is_dir():
            files = list(files_under(Path(path), lambda error: tally.problems.append((error.filename, reason(error)))))
            if not files:
                tally.problems.append((path, "the folder holds no log"))
            yield from (_Input(str(file), _size(file), named=False) for file in files)
        else:
            yield _Input(path, 0 if path == STANDARD_INPUT else _size(Path(path)), named=True)


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0  # opening it will say why


def _batches(inputs: Iterable[_Input]) -> Iterator[list[_Input]]:
    batch, size = [], 0
    for one in inputs:
        batch.append(one)
        size += one.size
        if size >= _BATCH_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _scan_in_pool(batches: list[list[_Input]], jobs: int, result: Scan, advance: Callable[[int], None]) -> None:
    from collections import deque
    from concurrent.futures import Future, ProcessPoolExecutor
    from concurrent.futures.process import BrokenProcessPool

    from kernscope.triage.recognise import recogniser

    recogniser()  # forked workers inherit the compiled triggers
    running: deque[tuple[list[_Input], Future[Scan]]] = deque()
    waiting = deque(batches)
    with ProcessPoolExecutor(jobs) as pool:
        try:
            while waiting or running:
                while waiting and len(running) < 2 * jobs:  # results are merged as they come, not hoarded
                    running.append((waiting[0], pool.submit(_scan_batch, waiting[0])))
                    waiting.popleft()
                result.merge(running[0][1].result())
                advance(sum(one.size for one in running.popleft()[0]))
        except BrokenProcessPool:
            unread = [one for batch in [*(batch for batch, _ in running), *waiting] for one in batch]
            result.tally.problems += [(one.path, "a worker process was killed before it was read") for one in unread]


def _scan_batch(inputs: list[_Input], advance: Callable[[int], None] = lambda _: None) -> Scan:
    result = Scan()
    read = partial(read_events, store=result.store)
    for one in inputs:
        name = "<stdin>" if one.path == STANDARD_INPUT else one.path
        try:
            with opened(one.path) as file:
                result.tally.merge(read_logs(name, file, read, advance, named=one.named))
        except OSError as error:
            result.tally.problems.append((name, reason(error)))
    return result
