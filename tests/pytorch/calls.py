"""For the scripts that run under `kernscope run python`."""

import ctypes
import os

import torch

library = ctypes.CDLL(f"{os.environ['BUILD']}/libkernels.so")
torch.ops.load_library(f"{os.environ['BUILD']}/libbinding.so")


def launch(name, *arguments):
    addresses = [each.data_ptr() if torch.is_tensor(each) else each for each in arguments]
    getattr(library, f"launch_{name}")(*map(ctypes.c_void_p, addresses))


def ones(count):
    return torch.ones(count, device="npu")


def empty(*shape):
    return torch.empty(shape, device="npu")
