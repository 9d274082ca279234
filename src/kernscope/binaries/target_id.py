"""Target IDs: their canonical form, and the true reason why one is invalid."""

import difflib
import re
from dataclasses import dataclass, field

from kernscope.binaries.processors import FEATURES, Processor, processor_named, processors
from kernscope.binaries.products import processor_of_product

_FEATURE = re.compile(r"(sramecc|xnack)([+-])")
_OLD_SPELLINGS = {"sram-ecc": "sramecc", "sram_ecc": "sramecc"}


@dataclass(frozen=True)
class TargetId:
    """A processor and the sign of each feature that is stated. An omitted feature means "any"."""

    processor: str
    features: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return ":".join([self.processor, *(name + self.features[name] for name in FEATURES if name in self.features)])

    @classmethod
    def read(cls, text: str) -> "TargetId":
        """Read an ID that a tool wrote, without judging it: the tool may know processors that we do not."""
        name, _, rest = text.partition(":")
        return cls(processor_named(name).name, dict(_FEATURE.findall(rest)))


@dataclass(frozen=True)
class TargetCheck:
    """What is wrong with one target ID, if anything."""

    id: str
    canonical: str | None
    """None when the ID is invalid."""
    reason: str = ""
    suggestion: str = ""
    """The valid ID that was probably meant."""

    @property
    def valid(self) -> bool:
        return self.canonical is not None

    @property
    def explanation(self) -> str:
        """For example "gfx803 has no xnack feature; use gfx803"."""
        return f"{self.reason}; use {self.suggestion}" if self.suggestion else self.reason


def check_target(text: str) -> TargetCheck:
    """Judge one target ID as clang does, and say why it is invalid."""
    name, *parts = text.removesuffix(":").split(":")
    processor = processors().get(name)
    if processor is None:
        reason, guess = _unknown_processor(name)
        repaired = check_target(":".join([guess, *parts])) if guess else None
        return TargetCheck(text, None, reason, (repaired.canonical or repaired.suggestion) if repaired else "")
    features: dict[str, str] = {}
    reasons = [reason for part in parts if (reason := _add_feature(processor, part, features))]
    canonical = str(TargetId(processor.name, features))
    if reasons:
        return TargetCheck(text, None, ", and ".join(dict.fromkeys(reasons)), canonical)
    return TargetCheck(text, canonical)


def _add_feature(processor: Processor, part: str, features: dict[str, str]) -> str:
    """Add what `part` most likely means to `features`, and return what is wrong with it."""
    if not part:
        return "`::` leaves a feature empty"
    written, sign = (part[:-1], part[-1]) if part[-1] in "+-" else (part, "")
    if not sign and part[0] in "+-" and part[1:] in processor.features:
        features.setdefault(part[1:], part[0])
        return f"the sign goes after `{part[1:]}`"
    name = _OLD_SPELLINGS.get(written.lower(), written.lower())
    if name not in FEATURES:
        return f"`{written}` is not a feature of target IDs (only sramecc and xnack are)"
    if name not in processor.features:
        return f"{processor.name} has no {name} feature"
    if not sign:
        return f"`{written}` needs a + or - after it, or can be left out to mean either"
    if name in features:
        return f"{name} is stated twice"
    features[name] = sign
    return f"`{written}` is spelt `{name}`" if written != name else ""


def _unknown_processor(name: str) -> tuple[str, str]:
    """The reason, and the start of the ID that was probably meant."""
    known = processors()
    if not name:
        return "the processor is missing", ""
    if name.lower() in known:
        return "processor names are lower case", name.lower()
    if (bare := name.rpartition("--")[2]) in known:
        return "a target ID has no triple before it", bare
    if (glued := re.fullmatch(r"(\w+?)[-+_]((?:xnack|sram-?ecc)[+-]?)", name)) and glued[1] in known:
        return "a feature follows a colon", f"{glued[1]}:{glued[2]}{'+' * glued[2][-1].isalpha()}"
    if f"gfx{name}" in known:
        return "processor names start with gfx", f"gfx{name}"
    if product := processor_of_product(name):
        return f"`{name}` is a product, not a processor", product
    if name.startswith("sm_"):
        return f"`{name}` is an NVIDIA architecture", ""
    near = difflib.get_close_matches(name, known, n=3, cutoff=0.75)
    return f"`{name}` is not a known processor" + (f" (nearest: {', '.join(near)})" if near else ""), ""
