"""The table of AMD GPU processors."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

FEATURES = ("sramecc", "xnack")
"""In canonical order."""

SPIRV = "amdgcnspirv"


@dataclass(frozen=True)
class Processor:
    """One row of processors.toml."""

    name: str
    machine: int | None = None
    features: Sequence[str] = ()
    aliases: Sequence[str] = ()
    covers: Sequence[str] = ()
    integrated: bool = False
    stand_in: str = ""
    caveat: str = ""


@cache
def processors() -> dict[str, Processor]:
    """Every processor, under its name and under each alias."""
    table = tomllib.loads(Path(__file__).with_name("processors.toml").read_text(encoding="utf-8"))
    rows = [Processor(name, **fields) for name, fields in table.items()]
    return {name: row for row in rows for name in (row.name, *row.aliases)}


def processor_named(name: str) -> Processor:
    """A processor that is newer than the table has a name and nothing else."""
    return processors().get(name) or Processor(name)


@cache
def processor_numbered(machine: int) -> Processor | None:
    return next((row for row in processors().values() if row.machine == machine), None)


def gfx_name(major: int, minor: int, stepping: int) -> str:
    return f"gfx{major}{minor:x}{stepping:x}"


def gfx_version(name: str) -> str:
    """The form that HSA_OVERRIDE_GFX_VERSION takes: gfx90a is 9.0.10."""
    return f"{name[3:-2]}.{int(name[-2], 16)}.{int(name[-1], 16)}"
