"""Runs cases side by side, on this machine's cores or on a Ray cluster."""

import multiprocessing
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass

from kernscope.clusters import ray_at
from kernscope.errors import KernscopeError
from kernscope.sweeping.job import Case, Job
from kernscope.sweeping.running import Outcome, run_case


@dataclass(frozen=True)
class Workers:
    submit: Callable[[Case], Future[Outcome]]
    count: int

    def outcomes(self, cases: Iterable[Case]) -> Iterator[Outcome]:
        """In the order of the cases, so that a sweep does not depend on how many workers it has."""
        running: deque[Future[Outcome]] = deque()
        try:
            for case in cases:
                running.append(self.submit(case))
                while running and (running[0].done() or len(running) >= 8 * self.count):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()


@contextmanager
def local_workers(job: Job, count: int | None) -> Iterator[Workers]:
    count = count or len(os.sched_getaffinity(0))
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"))  # so each has the operator loaded
    try:
        yield Workers(lambda case: pool.submit(run_case, job, case), count)
    except BrokenProcessPool:
        raise KernscopeError(
            "a worker of the sweep was killed", help="if memory ran out, pass fewer `--jobs`"
        ) from None
    finally:
        for worker in multiprocessing.active_children():
            worker.kill()
        pool.shutdown(cancel_futures=True)


@contextmanager
def cluster_workers(job: Job, address: str) -> Iterator[Workers]:
    with ray_at(address) as ray:
        task, shared = ray.remote(num_cpus=1)(run_case), ray.put(job)
        try:
            yield Workers(lambda case: task.remote(shared, case).future(), int(ray.cluster_resources().get("CPU", 1)))
        except ray.exceptions.RayError as error:
            advice = "each node needs kernscope, a compiler, and the operator's folder at the same path"
            why = str(error).strip().splitlines()[-1]
            raise KernscopeError(f"a node of the cluster failed: {why}", help=advice) from None
