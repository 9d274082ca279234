"""A GPU, as the runtime sees it."""

from dataclasses import dataclass

from kernscope.binaries.processors import SPIRV, processor_named, processors
from kernscope.binaries.products import processor_of_product
from kernscope.binaries.target_id import TargetId, check_target
from kernscope.errors import UsageError

_USUAL_SETTINGS = {"sramecc": "+", "xnack": "-"}


@dataclass(frozen=True)
class Device:
    """One GPU."""

    name: str
    """As the user gave it; the target ID for a GPU that was found."""
    target: TargetId
    """States every feature that the processor has."""
    assumed: tuple[str, ...] = ()
    """Features that nobody stated, which have their usual setting."""
    index: int | None = None
    """The number that HIP_VISIBLE_DEVICES knows it by, for a GPU of a machine."""
    product: str = ""
    integrated: bool = False


def find_device(name: str) -> Device:
    """The GPU for a target ID ("gfx90a:xnack+") or a product ("RX 6700 XT"). Raises UsageError for anything else."""
    stated = name.strip().removeprefix("amdgcn-amd-amdhsa--")
    check = check_target(processor_of_product(stated) or stated.lower())
    if check.canonical is None:
        advice = "give a target ID as `rocminfo` prints it (gfx90a:sramecc+:xnack-) or a product (RX 6700 XT)"
        raise UsageError(f"device `{name}` is not known: {check.explanation}", help=advice)
    target = TargetId.read(check.canonical)
    if target.processor == SPIRV or processors()[target.processor].covers:
        raise UsageError(f"`{name}` is a target to compile for, not a device", help="name one GPU, such as gfx1030")
    return with_usual_settings(target, name)


def with_usual_settings(target: TargetId, name: str = "") -> Device:
    processor = processor_named(target.processor)
    assumed = {feature: _USUAL_SETTINGS[feature] for feature in processor.features if feature not in target.features}
    whole = TargetId(target.processor, target.features | assumed)
    return Device(name or str(whole), whole, tuple(assumed), integrated=processor.integrated)
