"""Scanning the same paths on every node of a Ray cluster. Only the events travel."""

import logging
import socket
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from kernscope.errors import InputError, MissingToolError, UsageError
from kernscope.reading.files import STANDARD_INPUT
from kernscope.triage.scan import Scan, scan

_CONNECT_SECONDS = 10


def scan_cluster(address: str, paths: Sequence[str]) -> Scan:
    if STANDARD_INPUT in paths:
        raise UsageError("`--ray` reads paths on the nodes, and cannot read standard input")
    try:
        ray = import_module("ray")
        on_node = import_module("ray.util.scheduling_strategies").NodeAffinitySchedulingStrategy
    except ImportError:
        raise MissingToolError("`--ray` needs Ray", help="pip install 'kernscope[ray]'") from None

    result = Scan()
    with _connected(ray, address):
        # No CPU is reserved: the failed job may still hold them all.
        task = ray.remote(num_cpus=0, max_retries=0)(_scan_node)
        absolute = [path if path.startswith("~") else str(Path(path).absolute()) for path in paths]
        running = {}
        for name, node in _named(ray.nodes()).items():
            if node["Alive"]:
                there = on_node(node["NodeID"], soft=False)
                running[name] = task.options(scheduling_strategy=there).remote(name, absolute)
            else:
                result.tally.problems.append((name, "the node is dead, so its logs were not read"))
        for name in list(running):
            try:
                result.merge(ray.get(running.pop(name)))
            except ray.exceptions.RayError as error:
                why = str(error).strip().splitlines()[-1]
                result.tally.problems.append((name, f"the scan failed on this node: {why}"))
    return result


@contextmanager
def _connected(ray: Any, address: str) -> Iterator[None]:
    """A program that already uses Ray keeps its connection."""
    if ray.is_initialized():
        yield
        return
    if address in ("", "local"):
        raise UsageError("`--ray` needs the address of a running cluster, or `auto`")
    try:
        _check_reachable(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(f"{address}: cannot join the Ray cluster: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself retries a wrong address for many minutes."""
    place = urlsplit(address if "://" in address else f"//{address}")
    if place.port:
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()


def _named(nodes: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Nodes by address. One that was restarted is listed twice, and only its live entry counts."""
    alive = {node["NodeManagerAddress"] for node in nodes if node["Alive"]}
    nodes = [node for node in nodes if node["Alive"] or node["NodeManagerAddress"] not in alive]
    uses = Counter(node["NodeManagerAddress"] for node in nodes)
    named = {}
    for node in nodes:
        address = node["NodeManagerAddress"]
        named[address if uses[address] == 1 else f"{address}#{node['NodeID'][:8]}"] = node
    return dict(sorted(named.items()))


def _scan_node(node: str, paths: list[str]) -> Scan:
    result = scan([str(Path(path).expanduser()) for path in paths], jobs=1)  # a Ray worker must not fork
    for event in result.store:
        event.file = f"{node}:{event.file}"
        event.facts["node"] = node
        if event.opening:
            event.opening = replace(event.opening, file=event.file)
    result.tally.problems = [(f"{node}:{name}", why) for name, why in result.tally.problems]
    return result
