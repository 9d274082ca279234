"""Run it from the folder that holds `build`. The wide row with a bias meets the bug in the operator's tiling."""

import pytest
import torch
import torch_npu  # noqa: F401

torch.ops.load_library("build/libscale_rows.so")


@pytest.mark.parametrize("columns", [100, 20000], ids=["narrow", "wide"])
def test_with_a_bias(columns):
    x, bias = torch.randn(3, columns), torch.randn(columns)
    y = torch.ops.example.scale_rows(x.npu(), bias.npu(), 2.0)
    torch.testing.assert_close(y.cpu(), x * 2 + bias)
