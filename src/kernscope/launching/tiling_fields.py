"""A tiling struct's bytes as its fields, for a report."""

from typing import Any

import numpy as np

from kernscope.launching.dtypes import numpy_dtype
from kernscope.launching.struct_layouts import Layout, Layouts


def layout_of_size(layouts: Layouts, size: int) -> Layout | None:
    """The kernel's struct of that size, to whole words; or else the largest that is smaller."""
    known = [*layouts["registered"], *layouts["used"]] or layouts["plain"]
    return max(
        (each for each in known if each["size"] <= size + -size % 8), key=lambda each: each["size"], default=None
    )


def fields_in(data: bytes, layout: Layout) -> dict[str, Any]:
    data = data.ljust(layout["size"], b"\0")
    fields = {}
    for name, field in layout["fields"].items():
        if field["bits"]:
            fields[name] = int.from_bytes(data, "little") >> field["bit_offset"] & (1 << field["bits"]) - 1
        else:
            fields[name] = _value(data[field["bit_offset"] // 8 :], field["layout"])
    return fields


def _value(data: bytes, layout: Layout) -> Any:
    if "dtype" in layout:
        return np.frombuffer(data, numpy_dtype(layout["dtype"]), 1).item()
    if "element" not in layout:
        return fields_in(data, layout) if "fields" in layout else data[: layout["size"]].hex()
    element = layout["element"]
    if "dtype" in element:
        return np.frombuffer(data, numpy_dtype(element["dtype"]), layout["count"]).tolist()
    return [_value(data[index * element["size"] :], element) for index in range(layout["count"])]
