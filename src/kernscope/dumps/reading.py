"""Reading dumps from files and folders, whatever their form."""

import os
import re
import sys
from pathlib import Path

from kernscope.dumps import layouts
from kernscope.dumps.binary_reader import is_binary_dump, read_binary
from kernscope.dumps.model import Dump
from kernscope.dumps.text_reader import read_text
from kernscope.errors import InputError

StrPath = str | os.PathLike[str]

_OTHER_FORMS = {
    b"\x1f\x8b": "it is compressed with gzip; unpack it first",
    b"PK\x03\x04": "it is a zip or .npz archive",
    b"\x93NUMPY": "it is a NumPy array, which `dump diff` compares with a dump",
}


def read_dump(*paths: StrPath) -> Dump:
    """Read text or binary dumps, in order. A folder stands for the `.bin` files below it, and `-` for standard input.

    A cut or damaged file gives its whole records, a finding, and `complete == False`. InputError is raised for a file
    that cannot be opened, and when none holds a dump.
    """
    dump = Dump()
    files = [file for path in paths for file in files_of(Path(path))]
    failures = []
    for file in files:
        try:
            data = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
        except OSError as error:
            raise InputError.from_os_error(error) from error
        if is_binary_dump(data):
            read_binary(data, str(file), dump)
        elif not read_text(data, str(file), dump):
            failures.append(_no_dump(file, data))
    if failures and len(failures) == len(files):
        raise failures[0]
    dump.findings += [failure.finding for failure in failures]
    return dump


def files_of(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = list(path.rglob(layouts.FIFO_FILE.format(core="*", number="*"))) or list(path.rglob("*.bin"))
    if not files:
        raise InputError(f"{path} holds no `.bin` dump files", help="name a text dump by its file")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)))


def _no_dump(file: Path, data: bytes) -> InputError:
    if not data:
        return InputError(f"{file} is empty")
    other = next((reason for magic, reason in _OTHER_FORMS.items() if data.startswith(magic)), None)
    reason = other or "it has no `DumpTensor:` header, and the magic number of neither binary form"
    advice = "" if other else "check that the kernel calls DumpTensor and was not built with -DASCENDC_DUMP=0"
    return InputError(f"{file} holds no dump: {reason}", help=advice)
