"""For a binding that setuptools builds."""

from pathlib import Path
from typing import Any

from torch.utils.cpp_extension import CppExtension

from .._headers import FOLDERS  # written with the package

_PACKAGE = Path(__file__).parent.parent


def NpuExtension(name: str, sources: list[str], *args: Any, **kwargs: Any) -> Any:
    extension = CppExtension(name, sources, *args, **kwargs)
    extension.include_dirs += [str(_PACKAGE / "include"), str(_PACKAGE / "include/third_party/acl/inc"), *FOLDERS]
    extension.library_dirs.append(str(_PACKAGE / "lib"))
    extension.extra_link_args += ["-Wl,--no-as-needed", "-ltorch_npu"]
    return extension
