"""Inputs for tests."""

from typing import Any

import numpy as np
import torch

from .. import npu_format_cast


def create_common_tensor(item: Any, minValue: float, maxValue: float, device: Any = None) -> tuple[Any, Any]:
    """`item` is a NumPy type, a format or -1, and a shape. The same values come back on the CPU and on the device."""
    dtype, acl_format, shape = item[:3]
    values = torch.from_numpy(np.random.uniform(minValue, maxValue, shape).astype(dtype))
    on_device = values.to(device or "npu")
    return values, on_device if acl_format == -1 else npu_format_cast(on_device, acl_format)
