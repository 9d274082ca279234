"""The Ascend C library of a toolkit that the user has installed, as folders for the include path."""

import platform
from functools import cache
from pathlib import Path

from kernscope.errors import InputError, UnsupportedError
from kernscope.toolchain.cache import cache_root, cached, digest
from kernscope.toolchain.forwarding_headers import forwardings
from kernscope.toolchain.layout import INCLUDE, TOOLKIT_FOLDER

_INSTALLATIONS = ("", "cann", "latest", "ascend-toolkit/latest")
_LIBRARY_FOLDERS = ("asc", f"{platform.machine()}-linux/asc", "")
_CANN_8_FOLDERS = ("tikcpp/tikcfw", "compiler/tikcpp/tikcfw", f"{platform.machine()}-linux/tikcpp/tikcfw")
_SEARCHED = (
    *("", "include", "include/basic_api", "include/adv_api", "include/adv_api/matmul", "include/c_api"),
    *("include/utils", "impl", "impl/basic_api", "impl/adv_api", "impl/c_api", "impl/utils"),
)
# Host code stays ours, since the toolkit's is in its binaries.
_HOST_HEADERS = ("tiling/tiling_api.h", "tiling/platform/platform_ascendc.h")


def include_flags(toolkit: Path) -> list[str]:
    """They go before our own folders."""
    overlay = _overlay(library_in(toolkit), cache_root())
    library = overlay / TOOLKIT_FOLDER.strip("/")
    return [f"-I{folder}" for folder in (overlay, *(library / name for name in _SEARCHED))]


def library_in(toolkit: Path) -> Path:
    if not toolkit.is_dir():
        raise InputError(f"{toolkit}: no such folder", help="give `--cann-path` the folder that ASCEND_HOME_PATH names")
    installations = [toolkit / name for name in _INSTALLATIONS]
    for library in (installation / name for installation in installations for name in _LIBRARY_FOLDERS):
        if (library / "include/kernel_operator.h").is_file() and (library / "impl").is_dir():
            return library.resolve()
    if any((each / name / "kernel_operator.h").is_file() for each in installations for name in _CANN_8_FOLDERS):
        raise UnsupportedError(
            f"{toolkit} has the layout of CANN 8, whose library kernscope cannot take",
            help="name a toolkit that has `asc/include`, or leave out `--cann-path` to use kernscope's own library",
        )
    raise InputError(
        f"{toolkit} is not a CANN toolkit: it has no asc/include/kernel_operator.h",
        help="give `--cann-path` the folder that ASCEND_HOME_PATH names",
    )


@cache
def _overlay(library: Path, _root: Path) -> Path:
    """The link to the library, and the names that an installed toolkit gives its headers by links of its own."""
    tilings = library / "include/adv_api/kernel_tiling.h"
    if not tilings.is_file():
        raise InputError(f"{tilings} is missing", help="the toolkit's build generates it; name an installed toolkit")

    def make(folder: Path) -> None:
        (folder / TOOLKIT_FOLDER.strip("/")).symlink_to(library)
        targets = {Path(name): str(INCLUDE / name) for name in _HOST_HEADERS}
        targets[Path("kernel_tiling/kernel_tiling.h")] = "adv_api/kernel_tiling.h"
        targets[Path("lib/matmul_intf.h")] = "adv_api/matmul/matmul_intf.h"
        for name, umbrella in forwardings():
            renamed = Path("adv_api", *name.parts[1:])
            if umbrella in _HOST_HEADERS:
                targets[name] = umbrella
            elif name.parts[0] == "lib" and (library / "include" / renamed).is_file():
                targets[name] = str(renamed)
        for name, target in targets.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"#include <{target}>\n")

    return cached("toolkits", digest(library, INCLUDE, Path(__file__).read_bytes(), list(forwardings())), make)
