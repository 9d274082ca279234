"""The `torch_npu` that builds and `kernscope run python` see. It is never installed, so nothing else imports it."""

from pathlib import Path

from kernscope.toolchain.compiler import find_compiler
from kernscope.toolchain.layout import DEVICE, INCLUDE

DEVICE_LIBRARY = "libtorch_npu.so"
_SOURCES = Path(__file__).parent.parent / "stand_in"
_HEADERS = {
    "streams.h": "core/npu/NPUStream core/npu/NPUFunctions core/npu/NPUGuard core/npu/NPUMacros npu/Module",
    "commands.h": "framework/OpCommand framework/interface/EnvVariables",
    "storage.h": "core/NPUStorageImpl",
    "formats.h": "core/npu/NPUFormat core/npu/DeviceUtils aten/NPUNativeFunctions aten/common/from_blob "
    "framework/utils/OpAdapter framework/utils/OpPreparation framework/utils/CalcuOpUtil",
}
# With these torch imports the package by itself, as it does the real one.
_DISTRIBUTION = {
    "METADATA": "Metadata-Version: 2.1\nName: torch_npu\nVersion: 0+kernscope\n",
    "entry_points.txt": "[torch.backends]\ntorch_npu = torch_npu:_autoload\n",
}


def stand_in_files() -> dict[str, str]:
    """By their paths in a folder for PYTHONPATH."""
    files = {str(path.relative_to(_SOURCES)): path.read_text() for path in sorted(_SOURCES.rglob("*.py"))}
    files |= {f"torch_npu-0+kernscope.dist-info/{name}": text for name, text in _DISTRIBUTION.items()}
    for ours, names in _HEADERS.items():
        files |= {
            f"torch_npu/include/torch_npu/csrc/{name}.h": f'#include "pytorch/{ours}"\n' for name in names.split()
        }
    for name in ("acl", "acl_base", "acl_rt"):
        files[f"torch_npu/include/third_party/acl/inc/acl/{name}.h"] = '#include "pytorch/acl.h"\n'
    files["torch_npu/_headers.py"] = f"FOLDERS = {[str(INCLUDE), str(DEVICE)]!r}\n"
    return files


def write_link_library(folder: Path) -> None:
    """An empty one. When an extension is loaded, the device's library already has this name."""
    library = folder / "torch_npu" / "lib" / DEVICE_LIBRARY
    library.parent.mkdir()
    find_compiler().run("-shared", "-nostdlib", f"-Wl,-soname,{DEVICE_LIBRARY}", "-xc++", "-", "-o", library)
