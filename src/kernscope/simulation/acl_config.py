"""The settings for debug output in the JSON file that a program gives to `aclInit`."""

import json
from dataclasses import replace
from pathlib import Path

from kernscope.errors import InputError
from kernscope.simulation.options import DUMP_SPACE_RANGE, RunOptions

_RING_SIZE = "simd_printf_fifo_size_per_core"


def configured(options: RunOptions, folder: Path, name: str) -> RunOptions:
    """The options with the file's settings where the user gave none. `folder` is where the program runs."""
    path = folder / name
    if not path.is_file():  # samples name a file that they do not ship
        return options
    try:
        config = json.loads(path.read_bytes().strip() or "{}")
        dump = config.get("dump", {})
        space = int(config[_RING_SIZE]) if _RING_SIZE in config else None
        dump_dir = folder / dump["dump_path"] if "dump_kernel_data" in dump and "dump_path" in dump else None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{name}: `aclInit` cannot read this configuration: {error}") from error
    least, most = DUMP_SPACE_RANGE
    if space is not None and not least <= space <= most:
        raise InputError(f"{name}: `{_RING_SIZE}` is {space}, outside {least} to {most}")
    return replace(options, dump_space=options.dump_space or space, dump_dir=options.dump_dir or dump_dir)
