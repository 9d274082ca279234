"""Joining a Ray cluster."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from kernscope.errors import InputError, MissingToolError, UsageError

_CONNECT_SECONDS = 10


@contextmanager
def ray_at(address: str) -> Iterator[Any]:
    """Gives the `ray` module. A program that already uses Ray keeps its connection."""
    try:
        ray = import_module("ray")
    except ImportError:
        raise MissingToolError("`--ray` needs Ray", help="pip install 'kernscope[ray]'") from None
    if ray.is_initialized():
        yield ray
        return
    if address in ("", "local"):
        raise UsageError("`--ray` needs the address of a running cluster, or `auto`")
    try:
        _check_reachable(address)
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
        raise InputError(f"{address}: cannot join the Ray cluster: {error}") from None
    try:
        yield ray
    finally:
        ray.shutdown()


def _check_reachable(address: str) -> None:
    """Ray itself retries a wrong address for many minutes."""
    place = urlsplit(address if "://" in address else f"//{address}")
    if place.port:
        socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
