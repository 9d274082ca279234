"""Loads the library that holds the device, in the one process that `kernscope run` checks."""

import ctypes
import os
from collections.abc import Callable
from functools import cache
from types import ModuleType

import torch


def _is_checked() -> bool:
    """A build's Python is not, and neither is a child process, which has lost the channel to kernscope."""
    try:
        inherited = os.fstat(int(os.environ["KERNSCOPE_CHANNEL"])).st_ino
        return inherited == int(os.environ["KERNSCOPE_CHANNEL_INODE"]) and "KERNSCOPE_TORCH_DEVICE" in os.environ
    except (KeyError, OSError):
        return False


@cache
def library() -> ctypes.CDLL:
    if not _is_checked():
        raise RuntimeError(
            "only the process that `kernscope run python` starts has an npu device; "
            "run this there, and not in a subprocess or under pytest's -n"
        )
    loaded = ctypes.CDLL(os.environ["KERNSCOPE_TORCH_DEVICE"])
    loaded.aclrtGetSocName.restype = ctypes.c_char_p
    for name in ("default_stream", "allocated_bytes", "peak_bytes"):
        getattr(loaded, f"kernscope_{name}").restype = ctypes.c_int64
    return loaded


def register(module: ModuleType) -> None:
    if not _is_checked():
        torch.npu = module
        torch.Tensor.npu = lambda *_, **__: library()
        return
    torch.utils.rename_privateuse1_backend("npu")
    library()
    torch._register_device_module("npu", module)
    torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)


def unsupported(what: str) -> None:
    """Ends the run, as incomplete."""
    library().kernscope_unsupported(what.encode())


def not_modelled(name: str) -> Callable[..., None]:
    return lambda *_, **__: unsupported(f"`{name}`")
