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
    core: int
    """The number in the compiler's older name for the architecture."""
    cube_cores: int
    vector_cores: int
    buffers: dict[str, Buffer]

    @property
    def has_threads(self) -> bool:
        return bool(_table()["architectures"][f"dav-{self.architecture}"].get("threads"))

    thread_cache: int
    """The bytes of UB that a kernel with threads must leave them; 0 if the chip has no threads."""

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


def architectures() -> list[Chip]:
    """The default part of each."""
    return [find_chip(name) for name in _table()["architectures"]]


def find_chip(name: str | None = None) -> Chip:
    """The chip called `name` ("910B4", "Ascend910B4", "A3"), or the default one."""
    table = _table()
    wanted = (name or table["default"]).upper().removeprefix("ASCEND")
    wanted = {alias.upper(): chip for alias, chip in table["aliases"].items()}.get(wanted, wanted)
    for family in table["families"]:
        for part in family["names"]:
            if part.upper() == wanted:
                architecture = table["architectures"][family["architecture"]]
                buffers = {space: Buffer(**sizes) for space, sizes in architecture["buffers"].items()}
                cores = family["cube_cores"], family["vector_cores"]
                thread_cache = architecture.get("thread_cache", 0)
                return Chip(part, architecture["number"], architecture["core"], *cores, buffers, thread_cache)
    known = ", ".join(chip_names())
    raise UnsupportedError(
        f"chip `{name}` is not modelled", help=f"choose A2, A3 or 950, or one of their parts: {known}"
    )
