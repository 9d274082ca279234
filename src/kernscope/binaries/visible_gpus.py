"""The GPUs that a process on a machine would see."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from kernscope.binaries.devices import Device, with_usual_settings
from kernscope.binaries.processors import gfx_name, processor_named
from kernscope.binaries.target_id import TargetId
from kernscope.errors import InputError, UsageError
from kernscope.reading.files import read_report

KFD_TOPOLOGY = Path("/sys/class/kfd/kfd/topology")

_OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
_FEATURE_VARIABLES = {"xnack": "HSA_XNACK", "sramecc": "HSA_ENABLE_SRAMECC"}
_VARIABLES = re.compile(rf"{_OVERRIDE}(_\d+)?|(ROCR|HIP|CUDA)_VISIBLE_DEVICES|{'|'.join(_FEATURE_VARIABLES.values())}")
_SRAMECC_ENABLED = 1 << 26


@dataclass(frozen=True)
class _Gpu:
    node: int
    target: TargetId
    uuid: str
    product: str = ""


def visible_devices(source: Path | None = None, environment: Mapping[str, str] = os.environ) -> list[Device]:
    """The GPUs in saved `rocminfo` output, in a copy of the KFD topology, or (None) of this machine.

    HSA_OVERRIDE_GFX_VERSION, HSA_XNACK and the *_VISIBLE_DEVICES variables of `environment` are applied.
    """
    if source is None:
        gpus = _topology(KFD_TOPOLOGY)
    else:
        gpus = _topology(source) if source.is_dir() else _rocminfo(read_report(source))
        if not gpus:
            raise InputError(f"{source}: no GPU is listed", help="give the output of `rocminfo`, or a KFD topology")
    if "ROCR_VISIBLE_DEVICES" in environment:
        gpus = [gpus[index] for index in _selected(gpus, environment["ROCR_VISIBLE_DEVICES"], stop_at_repeat=True)]
    listed = environment.get("HIP_VISIBLE_DEVICES") or environment.get("CUDA_VISIBLE_DEVICES")
    indexes = _selected(gpus, listed, stop_at_repeat=False) if listed else range(len(gpus))
    return [_device(gpus[index], index, environment) for index in indexes]


def variables_in_force(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    return {name: value for name, value in environment.items() if _VARIABLES.fullmatch(name)}


def _topology(root: Path) -> list[_Gpu]:
    gpus = []
    for path in [*root.glob("nodes/*/properties"), *root.glob("*/properties")]:
        try:
            text = path.read_text(encoding="ascii", errors="replace")
        except PermissionError:  # a container is denied the GPUs that it was not given
            continue
        facts = {name: int(value) for name, value in re.findall(r"^(\w+) (\d{1,20})\s*$", text, re.MULTILINE)}
        if (version := facts.get("gfx_target_version")) and path.parent.name.isdecimal():
            name = gfx_name(version // 10000, version // 100 % 100, version % 100)
            sramecc = "+" if facts.get("capability", 0) & _SRAMECC_ENABLED else "-"
            target = TargetId(name, {"sramecc": sramecc})
            gpus.append(_Gpu(int(path.parent.name), target, f"GPU-{facts.get('unique_id', 0):016x}"))
    return sorted(gpus, key=lambda gpu: gpu.node)


def _rocminfo(lines: list[str]) -> list[_Gpu]:
    text, gpus = "\n".join(lines), []
    # Output cut down by grep has no `Agent` lines, but each GPU still starts with its name.
    starts = [match.start() for match in re.finditer(r"\bName: +gfx[0-9a-f]+\b(?<!Marketing Name)", text)]
    starts = starts or [match.start() for match in re.finditer(r"amdhsa--gfx[0-9a-f]{3,4}\b(?!-)", text)]
    for position, (start, end) in enumerate(zip(starts, [*starts[1:], len(text)], strict=False)):
        agent = text[start:end]
        fields = dict(reversed(re.findall(r"\b(Marketing Name|Uuid|Node): +(\S.*)", agent)))
        name = re.findall(r"gfx[0-9a-f]+", agent)[0]
        isa = re.search(rf"amdhsa--({name}\S*)", agent)
        node = int(fields["Node"]) if re.fullmatch(r"\d{1,6}", fields.get("Node", "")) else position + 1
        target = TargetId.read(isa[1] if isa else name)
        gpus.append(_Gpu(node, target, fields.get("Uuid", ""), fields.get("Marketing Name", "")))
    return gpus


def _selected(gpus: list[_Gpu], listed: str, *, stop_at_repeat: bool) -> list[int]:
    """The runtime stops at the first item that names no GPU."""
    chosen: list[int] = []
    for item in (item.strip().lower() for item in listed.split(",")):
        matches = [
            index
            for index, gpu in enumerate(gpus)
            if item == str(index) or (item.startswith("gpu-") and gpu.uuid.lower().startswith(item))
        ]
        if len(matches) != 1 or (stop_at_repeat and matches[0] in chosen):
            break
        chosen += matches
    return list(dict.fromkeys(chosen))


def _device(gpu: _Gpu, index: int, environment: Mapping[str, str]) -> Device:
    name = gpu.target.processor
    if override := environment.get(f"{_OVERRIDE}_{gpu.node}") or environment.get(_OVERRIDE):
        if not re.fullmatch(r"\d{1,2}\.\d{1,3}\.\d{1,3}", override):
            raise UsageError(f"{_OVERRIDE} `{override}` is invalid", help="it takes three numbers: 10.3.0 is gfx1030")
        name = gfx_name(*map(int, override.split(".")))
    signs = dict(gpu.target.features)
    for feature, variable in _FEATURE_VARIABLES.items():
        if environment.get(variable) in ("0", "1"):
            signs[feature] = "+" if environment[variable] == "1" else "-"
    features = {feature: signs[feature] for feature in processor_named(name).features if feature in signs}
    integrated = processor_named(gpu.target.processor).integrated
    device = with_usual_settings(TargetId(name, features))
    return replace(device, index=index, product=gpu.product, integrated=integrated)
