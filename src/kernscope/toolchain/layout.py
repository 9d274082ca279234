"""Where the C++ lies in the package, and how to tell it from the user's."""

from pathlib import Path

DEVICE = Path(__file__).parent.parent.absolute() / "device"
INCLUDE = DEVICE / "include"
UNSEEN = "/kernscope/device/generated"
"""The file that code added by the rewriter claims to come from."""
ADAPTER_FILE = "kernscope-adapter"
"""That of a generated kernel, which is rewritten like the user's own and yet is in no report."""


def is_ours(file: str) -> bool:
    """Whether a path names our headers or the standard library's, where a report never points."""
    return (
        "/kernscope/device/" in file or "/include/c++/" in file or file.startswith(("/usr/include/", "/usr/lib/", "<"))
    )
