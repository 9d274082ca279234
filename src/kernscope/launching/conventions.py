"""Calling conventions: ways to start a function that is not itself a `__global__` kernel."""

from collections.abc import Callable, Sequence
from typing import Protocol


class Convention(Protocol):
    @property
    def adapter(self) -> str:
        """C++ that follows the user's source, and defines a `__global__` function that calls theirs."""

    @property
    def entry(self) -> str:
        """That function's name."""

    def arguments(self, given: Sequence[object]) -> Sequence[object]:
        """The adapter's arguments for those of a launch. A `Structure` is device memory that points to arrays."""


Recogniser = Callable[[str, str | None], Convention | None]
"""Takes the rewritten source, and the entry that the user named, if any."""

RECOGNISERS: tuple[Recogniser, ...] = ()


def find_convention(source: str, entry: str | None) -> Convention | None:
    return next(filter(None, (recognise(source, entry) for recognise in RECOGNISERS)), None)
