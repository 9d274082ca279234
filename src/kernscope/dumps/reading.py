"""Reading dumps from files and folders, whatever their form."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from kernscope.dumps import layouts
from kernscope.dumps.binary_reader import is_binary_dump, read_binary
from kernscope.dumps.model import Dump
from kernscope.dumps.text_reader import read_text
from kernscope.errors import InputError
from kernscope.reading.files import files_under, read_each
from kernscope.reading.text import as_utf8

StrPath = str | os.PathLike[str]

_COMPRESSED = re.compile(r"\.(?:gz|bz2|xz|zst)$")
_NUMPY = b"\x93NUMPY"


def read_dump(*paths: StrPath) -> Dump:
    """Read text or binary dumps, in order. A folder stands for the `.bin` files below it, and `-` for standard input.

    A cut or damaged file gives its whole records, a finding, and `complete == False`. InputError is raised for a file
    that cannot be opened, and when none holds a dump.
    """
    dump = Dump()
    failures = []
    count = 0
    for name, data in (item for path in paths for item in _contents(Path(path))):
        count += 1
        if is_binary_dump(data):
            read_binary(data, name, dump)
        elif not read_text(data, name, dump):
            failures.append(_no_dump(name, data))
    if failures and len(failures) == count:
        raise failures[0]
    dump.findings += [failure.finding for failure in failures]
    return dump


def _contents(path: Path) -> Iterator[tuple[str, bytes]]:
    if not path.is_dir():
        yield from _unpacked(path)
        return
    files = _binary_dumps([str(file) for file in files_under(path, _refuse)])
    if not files:
        raise InputError(f"{path} holds no `.bin` dump files", help="name a text dump by its file")
    for file in files:
        yield from _unpacked(Path(file))


def _unpacked(path: Path) -> list[tuple[str, bytes]]:
    """An archive stands for its `.bin` files, or else for those of its texts that hold a dump."""
    members: dict[str, bytes] = {}
    read_each(path, lambda member: members.update({member.name: as_utf8(member).read()}))
    if not members:
        raise InputError(f"{path} is an empty archive")
    if len(members) == 1:
        return list(members.items())
    texts = [name for name, data in members.items() if b"DumpTensor" in data]
    return [(name, members[name]) for name in _binary_dumps(list(members)) or _in_order(texts) or list(members)[:1]]


def _binary_dumps(names: list[str]) -> list[str]:
    newer = layouts.FIFO_FILE.format(core="*", number="*")
    plain_names = {name: PurePosixPath(_COMPRESSED.sub("", name)) for name in names}
    chosen = [name for name, plain in plain_names.items() if plain.match(newer)]
    return _in_order(chosen or [name for name, plain in plain_names.items() if plain.suffix == ".bin"])


def _in_order(names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda number: number[0].zfill(20), name))


def _refuse(error: OSError) -> None:
    raise InputError.from_os_error(error) from error


def _no_dump(name: str, data: bytes) -> InputError:
    if not data:
        return InputError(f"{name} is empty")
    if data.startswith(_NUMPY):
        return InputError(f"{name} holds no dump: it is a NumPy array, which `dump diff` compares with a dump")
    reason = "it has no `DumpTensor:` header, and the magic number of neither binary form"
    advice = "check that the kernel calls DumpTensor and was not built with -DASCENDC_DUMP=0"
    return InputError(f"{name} holds no dump: {reason}", help=advice)
