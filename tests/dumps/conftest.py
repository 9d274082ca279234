import json

import pytest
from click.testing import CliRunner

from kernscope.cli import main
from kernscope.dumps.printout import Printout
from kernscope.dumps.records import CoreRecords, tensor_record


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Run `kernscope dump ...` in this process, inside a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def run(*args, text=False, **options):
        form = [] if text else ["--format", "json"]
        done = CliRunner().invoke(main, ["dump", *map(str, args), *form], catch_exceptions=False, **options)
        return done.output if text else json.loads(done.output) | {"exit": done.exit_code}

    return run


@pytest.fixture
def board(tmp_path):
    """Save `{block: [(desc, array), ...]}` as a board would: text for a `.txt` name, else a folder of binary files."""

    def save(name, blocks, cann="9.1"):
        cores = [CoreRecords("AIV", block, [record(*dump) for dump in dumps]) for block, dumps in blocks.items()]
        printout, path = Printout(cores, block_dim=len(blocks), cann=cann), tmp_path / name
        if name.endswith(".txt"):
            path.write_text(printout.text())
        else:
            path.mkdir()
            for file, data in printout.files().items():
                (path / file).write_bytes(data)
        return path

    def record(desc, array, undefined=None):
        shape = array.shape if array.ndim > 1 else ()
        return tensor_record(array.tobytes(), array.dtype.name, desc, shape=shape, undefined=undefined)

    return save
