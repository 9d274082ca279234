"""Writing a file whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from kernscope.errors import UsageError

_inputs: set[Path] = set()


def note_inputs(paths: Iterable[Path]) -> None:
    """For files that another program reads on our behalf, as the compiler does a header."""
    _inputs.update(path.resolve() for path in paths)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe cannot be renamed over
        yield path
        return
    path = path.resolve()
    if path in _inputs:
        raise UsageError(f"{path} is an input of this command, and would be overwritten", help="choose another file")
    scratch = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)
