"""The toolkit's many header names for host code. Ours are generated, and include those of `framework`."""

import re
from functools import cache
from pathlib import Path

from kernscope.toolchain.cache import cache_root, cached, digest
from kernscope.toolchain.layout import INCLUDE

_NAMES = {
    "framework/prelude.h": (
        "register/op_def.h register/op_def_registry.h register/op_impl_registry.h register/register_types.h "
        "exe_graph/runtime/tiling_context.h exe_graph/runtime/tiling_parse_context.h exe_graph/runtime/shape.h "
        "exe_graph/runtime/storage_shape.h exe_graph/runtime/infer_shape_context.h graph/types.h "
        "graph/ascend_string.h platform/platform_ascendc.h platform/platform_infos_def.h"
    ),
    "framework/operator_log.h": "log/log.h op_common/log/log.h",
}


@cache
def framework_numbers() -> dict[str, int]:
    """Of the data types and formats, by the names of their macros."""
    defined = re.findall(r"#define ((?:DT|FORMAT)_\w+) (\d+)", (INCLUDE / "kernel_type.h").read_text())
    return {name: int(number) for name, number in defined}


def framework_headers() -> Path:
    """A folder for the end of the include path, so that a repository's own header of the same name wins."""
    return _folder_in(cache_root())


@cache
def _folder_in(_root: Path) -> Path:
    files = {name: f'#include "{ours}"\n' for ours, names in _NAMES.items() for name in names.split()}
    files["kernscope_framework_types.h"] = _enumeration("DataType", "DT_") + _enumeration("Format", "FORMAT_")

    def make(folder: Path) -> None:
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)

    return cached("headers", digest(files), make)


def _enumeration(name: str, prefix: str) -> str:
    values = [f"{macro} = {number}" for macro, number in framework_numbers().items() if macro.startswith(prefix)]
    return f"enum {name} : int {{ {', '.join(values)} }};\n"
