"""Where the C++ lies in the package, and how to tell it from the user's."""

import re
from pathlib import Path

DEVICE = Path(__file__).parent.parent.absolute() / "device"
INCLUDE = DEVICE / "include"
UNSEEN = re.sub(rb'["\\]', rb"\\\g<0>", bytes(DEVICE / "generated.txt")).decode("latin-1")
"""The file that code added by the rewriter claims to come from, as a line marker spells it."""
ADAPTER_FILE = "kernscope-adapter"
"""That of a generated kernel, which is rewritten like the user's own and yet is in no report."""
RENAMED_KERNEL = "kernscope_kernel_"
"""Goes before the name of a kernel that the C library has a function of."""
BITCODE = ".kernscope.bitcode"
"""The section of a program that holds what clang made of each source file."""
TOOLKIT_FOLDER = "/kernscope-toolkit/"
"""The compiler reaches the library of the user's toolkit through a link of this name, which so marks its files."""

OURS = re.compile(
    rf"/kernscope/(?:device|hosting)/|{TOOLKIT_FOLDER}|/include/c\+\+/|^/usr/(?:include|lib)/|^<"
    r"|-packages/(?:torch|pybind11)/|/include/python3|/<kernscope>$"
)
SYSTEM_LIBRARY = re.compile(
    r"libkernscope|libc[.-]|libstdc\+\+|libpthread|libgcc|libasan|ld-linux"
    r"|lib(?:c10|torch(?:_cpu|_python|_npu)?|ffi)\.so|libpython3|python[\d.]*$|_(?:ctypes|asyncio)\.cpython"
)
PYTHON_LIBRARY = re.compile(
    r"^<frozen |/lib(?:64)?/python3[\d.]*/(?!\w+-packages/)|/python/torch_npu/|-packages/(?:torch|_?pytest|pluggy)/"
)
"""The Python files where a report never points."""


def is_ours(file: str) -> bool:
    """Whether a path names our headers, a toolkit's or the standard library's, where a report never points."""
    return bool(OURS.search(file))


def is_api(file: str) -> bool:
    """Whether a path names a header of the device's libraries: ours or a toolkit's."""
    return "/kernscope/device/" in file or TOOLKIT_FOLDER in file
