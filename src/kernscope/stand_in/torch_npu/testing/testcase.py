"""The base class of tests, with torch_npu's tolerances."""

import random
import unittest
from typing import Any

import torch

run_tests = unittest.main


def _on_cpu(value: Any) -> torch.Tensor:
    return torch.as_tensor(value).detach().cpu()


class TestCase(unittest.TestCase):
    precision = 1e-5

    def setUp(self) -> None:
        torch.manual_seed(666)
        random.seed(666)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """The tolerance is also the share of the elements that may miss it, except for bfloat16."""
        if isinstance(x, (list, tuple)) and isinstance(y, (list, tuple)):
            for one, other in zip(x, y, strict=True):
                self.assertRtolEqual(one, other, prec, prec16, auto_trans_dtype, message)
            return
        converts = auto_trans_dtype or isinstance(x, (list, tuple)) or isinstance(y, (list, tuple))
        x, y = _on_cpu(x), _on_cpu(y)
        x = x.to(y.dtype) if converts else x
        super().assertEqual((x.shape, x.dtype), (y.shape, y.dtype), message)
        if x.dtype in (torch.bool, torch.bfloat16):
            torch.testing.assert_close(x, y, rtol=prec16, atol=prec16, msg=message)
            return
        tolerance = prec16 if x.dtype == torch.float16 else prec
        x, y = x.double(), y.double()
        self.assertTrue(torch.equal(x.isnan(), y.isnan()), message or "NaN is in other places")
        error = torch.where((x == y) | x.isnan(), 0, (x - y).abs())
        relative = (error / torch.maximum(x.abs(), y.abs())).nan_to_num(nan=torch.inf).where(error > 0, 0)
        missed = min(int((error > tolerance).sum()), int((relative > tolerance).sum()))
        if missed > x.numel() * tolerance:
            self.fail(message or f"{missed} of {x.numel()} elements differ, by up to {error.max():g}")

    def assertEqual(self, first: Any, second: Any, prec: Any = None, message: Any = None) -> None:
        """Tensors and numbers may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        values = first, second
        if all(isinstance(each, (list, tuple)) for each in values) and len(first) == len(second):
            for one, other in zip(first, second, strict=True):
                self.assertEqual(one, other, prec, message)
        elif any(isinstance(each, (torch.Tensor, float)) for each in values):
            tolerance = self.precision if prec is None else prec
            torch.testing.assert_close(
                *map(_on_cpu, values), rtol=0, atol=tolerance, equal_nan=True, check_dtype=False, msg=message
            )
        else:
            super().assertEqual(first, second, message)
