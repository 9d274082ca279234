"""Device code that lies beside a library, in a file for each target."""

import re
from pathlib import Path, PurePosixPath

_TENSILE_INDEX = re.compile(r"TensileLibrary(?:_lazy)?(?:_(gfx[0-9a-f]+)(?:-xnack[+-])?)?\.(?:dat|yaml)(?:\.zlib)?")
_TENSILE_CODE = re.compile(r"(?:TensileLibrary|Kernels\.so-\d+).*\.(?:co|hsaco)")
_BLAS_LIBRARY = re.compile(r"lib(rocblas|hipblaslt)\.so[.\d]*")
_TARGET_IN_PATH = re.compile(r"gfx(?:\d+(?:-\d+)?-generic|[0-9a-f]+)(?:[-_:](?:xnack|sramecc)[+-]?)*")


def indexed_processor(name: str) -> str | None:
    """The processor that a Tensile index is for, "" for an index of them all, None for any other file."""
    match = _TENSILE_INDEX.fullmatch(PurePosixPath(name).name)
    return (match[1] or "") if match else None


def tensile_folder(name: str) -> str:
    """Newer releases have a subfolder for each processor, and those count as one."""
    folder = PurePosixPath(name).parent
    return str(folder.parent if _TARGET_IN_PATH.fullmatch(folder.name) else folder)


def is_tensile_code(name: str) -> bool:
    return bool(_TENSILE_CODE.fullmatch(PurePosixPath(name).name))


def tensile_files_beside(library: Path) -> list[Path]:
    """The index files that rocBLAS or hipBLASLt would look for, if `library` is one of them."""
    match = _BLAS_LIBRARY.fullmatch(library.name)
    return sorted((library.resolve().parent / match[1]).rglob("TensileLibrary*")) if match else []


def without_target(name: str) -> str:
    """The same for `gemm_gfx90a.co` and `gemm_gfx942.co`, of which a program loads one."""
    return _TARGET_IN_PATH.sub("gfx*", name)
