"""Core counts, buffer sizes and alignments: the one source for Python and C++."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from kernscope.errors import UnsupportedError


@dataclass(frozen=True)
class Buffer:
    """One on-chip memory of a core, in bytes."""

    capacity: int
    alignment: int


@dataclass(frozen=True)
class Chip:
    name: str
    architecture: int
    cube_cores: int
    vector_cores: int
    buffers: dict[str, Buffer]

    @property
    def soc(self) -> str:
        """Its name in an operator's definition."""
        return next(str(soc) for prefix, soc in _table()["socs"].items() if self.name.startswith(prefix))

    @property
    def platform(self) -> dict[str, int]:
        """The sizes and rates that only host code asks for."""
        return {**_table()["platform"]["every"], **_table()["platform"].get(self.name, {})}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("chips.toml").read_text(encoding="utf-8"))


def chip_names() -> list[str]:
    return [name for family in _table()["families"] for name in family["names"]]


def find_chip(name: str | None = None) -> Chip:
    """The chip called `name` ("910B4", "Ascend910B4", "A3"), or the default one."""
    table = _table()
    wanted = (name or table["default"]).upper().removeprefix("ASCEND")
    wanted = {alias.upper(): chip for alias, chip in table["aliases"].items()}.get(wanted, wanted)
    for family in table["families"]:
        if wanted in family["names"]:
            architecture = table["architectures"][family["architecture"]]
            buffers = {space: Buffer(**sizes) for space, sizes in architecture["buffers"].items()}
            return Chip(wanted, architecture["number"], family["cube_cores"], family["vector_cores"], buffers)
    known = ", ".join(chip_names())
    raise UnsupportedError(f"chip `{name}` is not modelled", help=f"choose an A2 or A3 part: {known}")
