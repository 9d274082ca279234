"""The long explanation of each kind of finding: a TOML file per command, a table per kind."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Explanation:
    """What a kind means when `command` reports it."""

    kind: str
    command: str
    summary: str
    detail: str
    fix: str
    example: str = ""


@cache
def all_explanations() -> tuple[Explanation, ...]:
    return tuple(
        Explanation(kind, path.stem, **{name: text.strip() for name, text in fields.items()})
        for path in sorted(Path(__file__).parent.glob("*.toml"))
        for kind, fields in tomllib.loads(path.read_text(encoding="utf-8")).items()
    )


def explanations(kind: str) -> list[Explanation]:
    return [entry for entry in all_explanations() if entry.kind == kind]
