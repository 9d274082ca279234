"""`torch.npu`."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import torch

from .._device import library, not_modelled

Device = Any
"""A number, a name such as "npu:1", a `torch.device`, or None for the current one."""

config = SimpleNamespace(allow_internal_format=False)
graph = not_modelled("torch.npu.graph")
NPUGraph = not_modelled("torch.npu.NPUGraph")


def _index(device: Device) -> int:
    index = device if device is None or isinstance(device, int) else torch.device(device).index
    return current_device() if index is None else index


def device_count() -> int:
    count = ctypes.c_uint32()
    library().aclrtGetDeviceCount(ctypes.byref(count))
    return count.value


def is_available() -> bool:
    return device_count() > 0


def is_initialized() -> bool:
    return is_available()


def init() -> None:
    library()


def current_device() -> int:
    library()
    return int(torch.accelerator.current_device_index())


def set_device(device: Device) -> None:
    library()
    torch.accelerator.set_device_index(_index(device))


@contextmanager
def device(device: Device) -> Iterator[None]:
    before = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(before)


def synchronize(device: Device = None) -> None:
    before = current_device()
    set_device(device)
    library().aclrtSynchronizeDevice()
    set_device(before)


def get_device_name(device: Device = None) -> str:
    return str(library().aclrtGetSocName().decode())


def get_device_properties(device: Device = None) -> SimpleNamespace:
    cube, vector = ctypes.c_int64(), ctypes.c_int64()
    for kind, count in enumerate([cube, vector]):
        library().aclGetDeviceCapability(_index(device), kind, ctypes.byref(count))
    return SimpleNamespace(name=get_device_name(), cube_core_num=cube.value, vector_core_num=vector.value)


def is_bf16_supported() -> bool:
    return True


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


def set_compile_mode(jit_compile: bool = False) -> None:
    """It chooses among the vendor's own operators, and the CPU stands in for all of those."""


class Stream(torch.Stream):
    def __new__(cls, device: Device = None, priority: int = 0, **existing: int) -> Any:
        if existing:
            return super().__new__(cls, **existing)
        return super().__new__(cls, torch.device("npu", _index(device)), priority=priority)

    @property
    def npu_stream(self) -> int:
        """The `aclrtStream`."""
        return int(self.stream_id)


class Event(torch.Event):
    def __new__(cls, enable_timing: bool = False, blocking: bool = False) -> Any:
        return super().__new__(cls, "npu", enable_timing=enable_timing, blocking=blocking)


def current_stream(device: Device = None) -> Stream:
    found = torch.accelerator.current_stream(_index(device))
    return Stream(stream_id=found.stream_id, device_index=found.device_index, device_type=found.device_type)


def default_stream(device: Device = None) -> Stream:
    handle = library().kernscope_default_stream(_index(device))
    return Stream(stream_id=handle, device_index=_index(device), device_type=current_stream().device_type)


def set_stream(stream: torch.Stream) -> None:
    torch.accelerator.set_stream(stream)


@contextmanager
def stream(stream: torch.Stream) -> Iterator[None]:
    with stream:
        yield


def manual_seed(seed: int) -> None:
    library().kernscope_seed(ctypes.c_uint64(seed))


manual_seed_all = manual_seed


def _is_in_bad_fork() -> bool:
    return False


def empty_cache() -> None:
    synchronize()


def memory_allocated(device: Device = None) -> int:
    """Of all devices together, as the peak is."""
    return int(library().kernscope_allocated_bytes())


def max_memory_allocated(device: Device = None) -> int:
    return int(library().kernscope_peak_bytes())


def reset_peak_memory_stats(device: Device = None) -> None:
    library().kernscope_reset_peak()


def __getattr__(name: str) -> object:
    raise AttributeError(f"kernscope's stand-in for torch.npu has no `{name}`")
