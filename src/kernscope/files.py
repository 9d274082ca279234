"""The guard on all that we write: a file appears whole or not at all, and never in the place of one that is needed."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kernscope.errors import InputError, UsageError

_ADVICE = "choose another name for it"
_STANDARD_INPUT = "/dev/stdin"


@dataclass(eq=False)
class Guard:
    """What one command has read, has written and is going to write. Paths are absolute."""

    inputs: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)
    reserved: dict[Path, str] = field(default_factory=dict)
    """Outputs to come, each with the option that named it."""
    disposable: set[Path] = field(default_factory=set)

    def read(self, name: str) -> None:
        if name not in self.inputs:
            self.inputs.add(name)
            for output in list(self.reserved):
                self.check_not_among(output, [name])

    def check_not_among(self, output: Path, inputs: Iterable[str]) -> None:
        if output not in self.disposable:
            refuse_if_input(output, self.reserved.get(output, "the output"), inputs)

    def check(self, output: Path, again: bool = False) -> None:
        self.check_not_among(output, sorted(self.inputs))
        if not again and output.is_file() and any(_same_file(output, other) for other in list(self.written)):
            raise UsageError(f"two outputs would both be written to {output}", help=_ADVICE)


_guards: list[Guard] = []  # not a context variable, because worker threads read for the command too


@contextmanager
def guarding() -> Iterator[Guard]:
    """The span of one command. Every file that this process opens during it is safe from `replacing`."""
    _watch_opens()
    guard = Guard({_STANDARD_INPUT})
    _guards.append(guard)
    try:
        yield guard
    finally:
        _guards.remove(guard)


def peek(path: Path, size: int) -> bytes:
    """The start of a file, without making it an input."""
    guards = _guards[:]
    _guards.clear()
    try:
        with path.open("rb") as file:
            return file.read(size)
    finally:
        _guards.extend(guards)


def note_inputs(paths: Iterable[Path]) -> None:
    """For files that another program reads on our behalf, as the compiler does a header."""
    for path in map(Path.absolute, paths):
        for guard in list(_guards):
            guard.read(str(path))


def reserve(path: Path, option: str, *, disposable: bool = False) -> None:
    """Announce an output, so that a clash is refused as soon as it shows and not when the work is done.

    A `disposable` file may be replaced although it was looked at.
    """
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder `{path.parent}` does not exist")
    if _is_stream(path):
        return
    output = Path(os.path.realpath(path))
    for guard in _guards[-1:]:
        if guard.reserved.setdefault(output, option) != option:
            raise UsageError(f"{guard.reserved[output]} and {option} would both be written to {path}", help=_ADVICE)
        if disposable:
            guard.disposable.add(output)
        guard.check(output)


def refuse_if_input(output: Path, option: str, inputs: Iterable[str | Path]) -> None:
    """Files are compared, not names, so a link hides nothing."""
    if output.is_file():
        for name in inputs:
            if _same_file(output, name):
                raise UsageError(f"{option} would overwrite the input {name}", help=_ADVICE)


@contextmanager
def replacing(path: Path, *, again: bool = False) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds.

    `again` is for a writer that brings its own file up to date.
    """
    output = Path(os.path.realpath(path))
    for guard in [] if _is_stream(path) else list(_guards):
        guard.check(output, again)
    try:
        with _poured_into(path) if _is_stream(path) else _renamed_to(output) as scratch:
            yield scratch
    except OSError as error:
        if error.filename is None or str(error.filename) == str(_scratch_beside(output)):
            error.filename = str(path)
        raise


@contextmanager
def _renamed_to(output: Path) -> Iterator[Path]:
    scratch = _scratch_beside(output)
    try:
        yield scratch
        scratch.replace(output)
        for guard in list(_guards):
            guard.written.add(str(output))
    finally:
        scratch.unlink(missing_ok=True)


def _scratch_beside(output: Path) -> Path:
    return output.with_name(f".{output.stem}.{os.getpid()}.part{output.suffix}")


@contextmanager
def _poured_into(stream: Path) -> Iterator[Path]:
    """The writer never sees the device itself, so it cannot change its mode or remove it."""
    with TemporaryDirectory(prefix="kernscope-") as folder:
        scratch = Path(folder, "output")
        yield scratch
        own = _own_descriptor(stream)
        with scratch.open("rb") as source, os.fdopen(os.dup(own), "wb") if own else stream.open("wb") as sink:
            shutil.copyfileobj(source, sink)


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or the file that the shell has sent our output to, which may hold more than ours."""
    return path.exists() and (not path.is_file() or _own_descriptor(path) is not None)


def _own_descriptor(path: Path) -> int | None:
    """Standard output or error, if `path` is the regular file behind it."""
    return next((number for number in (1, 2) if path.is_file() and _same_file(path, f"/dev/fd/{number}")), None)


def _same_file(path: Path, other: str | Path) -> bool:
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


@cache
def _watch_opens() -> None:
    """Python tells its audit hooks of each `open`, whichever library calls it, so no reader has to register."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not _guards or isinstance(arguments[0], int):
            return
        path, _, flags = arguments
        try:
            name = str(Path(os.fsdecode(path)).absolute())
        except FileNotFoundError:  # the working folder is gone, and `open` will say so
            return
        for guard in list(_guards):
            if flags & os.O_CREAT:
                guard.written.add(name)
            else:
                guard.read(name)

    sys.addaudithook(hook)
