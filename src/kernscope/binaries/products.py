"""From the name on the box to the processor."""

import re
import tomllib
from functools import cache
from pathlib import Path

_BRANDING = re.compile(r"\((tm|r)\)|\b(amd|radeon|instinct|pro|ai|graphics|series|oam|ryzen( [3579]\b)?|\d+ ?gb)\b")
_VARIANT = re.compile(r"(xtx|xt|gre)$")


def processor_of_product(name: str) -> str | None:
    """The processor of "RX 6700 XT" or "AMD Instinct MI250X", or None."""
    return _products().get(_key(name))


@cache
def _products() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("products.toml").read_text(encoding="utf-8"))
    return {_key(name): processor for processor, names in table.items() for name in names}


def _key(name: str) -> str:
    words = _BRANDING.sub("", re.sub(r"[-_]", " ", name.lower()))
    return _VARIANT.sub("", re.sub(r"[^a-z0-9]", "", words).removeprefix("rx"))
