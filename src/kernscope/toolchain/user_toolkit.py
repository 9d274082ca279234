"""The Ascend C and PTO libraries of a toolkit that the user has installed, as flags for the compiler."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kernscope.errors import InputError, UnsupportedError
from kernscope.toolchain.cache import cache_root, cached, digest
from kernscope.toolchain.forwarding_headers import forwardings
from kernscope.toolchain.layout import INCLUDE, TOOLKIT_FOLDER

_INSTALLATIONS = ("", "cann", "latest", "ascend-toolkit/latest")
_LIBRARY_FOLDERS = ("asc", f"{platform.machine()}-linux/asc", "")
_PTO_FOLDERS = ("include", f"{platform.machine()}-linux/include")
_LINK = TOOLKIT_FOLDER.strip("/")
_ASCENDC_MACROS = ("-DKERNSCOPE_TOOLKIT", "-D__CCE_IS_AICORE__=1", "-D__NPU_DEVICE__")
_CANN_8_FOLDERS = ("tikcpp/tikcfw", "compiler/tikcpp/tikcfw", f"{platform.machine()}-linux/tikcpp/tikcfw")
_SEARCHED = (
    *("", "include", "include/basic_api", "include/adv_api", "include/adv_api/matmul", "include/c_api"),
    *("include/utils", "impl", "impl/basic_api", "impl/adv_api", "impl/c_api", "impl/utils"),
)
# Host code stays ours, since the toolkit's is in its binaries.
_HOST_HEADERS = ("tiling/tiling_api.h", "tiling/platform/platform_ascendc.h")


@dataclass(frozen=True)
class Libraries:
    ascendc: Path | None
    """The folder with `include` and `impl`."""
    pto: Path | None
    """The folder with `pto/pto-inst.hpp`."""


def library_flags(toolkit: Path) -> list[str]:
    """They go before our own folders."""
    found, flags = libraries_in(toolkit), []
    if found.pto:
        flags += ["-DKERNSCOPE_TOOLKIT_PTO", f"-I{_pto_link(found.pto)}"]
    if found.ascendc:
        overlay = _overlay(found.ascendc, cache_root())
        folders = (overlay, *(overlay / _LINK / name for name in _SEARCHED))
        flags += [*_ASCENDC_MACROS, *(f"-I{folder}" for folder in folders)]
    return flags


def libraries_in(toolkit: Path) -> Libraries:
    advice = "give `--cann-path` the folder that ASCEND_HOME_PATH names"
    if not toolkit.is_dir():
        raise InputError(f"{toolkit}: no such folder", help=advice)

    def folder_with(name: str, places: Sequence[str]) -> Path | None:
        folders = (toolkit / installation / place for installation in _INSTALLATIONS for place in places)
        return next((folder.resolve() for folder in folders if (folder / name).is_file()), None)

    ascendc = folder_with("include/kernel_operator.h", _LIBRARY_FOLDERS)
    if not ascendc and folder_with("kernel_operator.h", _CANN_8_FOLDERS):
        raise UnsupportedError(
            f"{toolkit} has the layout of CANN 8, whose library kernscope cannot take",
            help="name a toolkit that has `asc/include`, or leave out `--cann-path` to use kernscope's own library",
        )
    pto = folder_with("pto/pto-inst.hpp", _PTO_FOLDERS)
    if not ascendc and not pto:
        raise InputError(f"{toolkit} is not a CANN toolkit: it has no asc/include/kernel_operator.h", help=advice)
    return Libraries(ascendc, pto)


def _pto_link(headers: Path) -> Path:
    """Only `pto` is linked, since the toolkit's ACL headers lie beside it."""

    def make(folder: Path) -> None:
        (folder / _LINK).mkdir()
        (folder / _LINK / "pto").symlink_to(headers / "pto")

    return cached("toolkits", digest(headers), make) / _LINK


@cache
def _overlay(library: Path, _root: Path) -> Path:
    """The link to the library, and the names that an installed toolkit gives its headers by links of its own."""
    tilings = library / "include/adv_api/kernel_tiling.h"
    if not tilings.is_file():
        raise InputError(f"{tilings} is missing", help="the toolkit's build generates it; name an installed toolkit")

    def make(folder: Path) -> None:
        (folder / _LINK).symlink_to(library)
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
