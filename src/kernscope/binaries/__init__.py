"""The device code inside binaries, and the GPUs that it runs on."""

from kernscope.binaries.devices import Device, find_device
from kernscope.binaries.fault_sites import FaultSite, find_kernels, locate_pc
from kernscope.binaries.inventory import read_binaries
from kernscope.binaries.model import CodeObject, Inventory, Kernel
from kernscope.binaries.target_id import TargetCheck, check_target
from kernscope.binaries.target_lists import check_targets
from kernscope.binaries.verdict import Verdict, judge_devices
from kernscope.binaries.visible_gpus import visible_devices

__all__ = [
    "CodeObject",
    "Device",
    "FaultSite",
    "Inventory",
    "Kernel",
    "TargetCheck",
    "Verdict",
    "check_target",
    "check_targets",
    "find_device",
    "find_kernels",
    "judge_devices",
    "locate_pc",
    "read_binaries",
    "visible_devices",
]
