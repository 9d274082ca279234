"""Which names are the Ascend 950's own, and which belong to the parts of it that are not modelled."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from kernscope.toolchain.layout import INCLUDE

_LEFT_OUT = {
    "MX matmul": r"\w*(?:MmadMx|MatmulWithScale|MatmulTypeWithScale|MxParams|MxMatmul)\w*|asc_\w+_mx(?:_\w+)?",
    "SSBUF": r"__ssbuf__|GetSsbufBaseAddr",
    "`Te::` tensor API": r"Te|tensor_api/[\w/.]+",
    "cube unit": r"(?:Fixpipe|Mmad|LoadData|SetLoadData|Load[23]DBitMode|SetFMatrix|SetFixPipe|Dn2Nz|Nz2Dn)\w*"
    r"|Nd2NzParamsV2|DataCopyL1ToUB|asc_\w*(?:mmad|l1|l0[abc])\w*",
}
_HEADERS = ("ascend950", "simt_api")
_THREAD_INDICES = {"threadIdx", "blockIdx", "blockDim", "gridDim", "dim3"}
_API_NAME = re.compile(r"\b(?:[A-Z]\w\w+|__\w+|asc_\w+|vector_\w+|\w+_t)\b")


def left_out_part(name: str) -> str | None:
    """The part that a missing name or header belongs to."""
    return next((part for part, pattern in _LEFT_OUT.items() if re.fullmatch(pattern, name)), None)


@cache
def own_names() -> frozenset[str]:
    """Those that the 950's headers have and A2's do not."""
    own = {path for folder in _HEADERS for path in (INCLUDE / folder).rglob("*.h")}
    shared = {path for folder in ("ascendc", "kernscope", "intrinsics") for path in (INCLUDE / folder).rglob("*.h")}
    return frozenset(_names_in(own) - _names_in(shared) | _THREAD_INDICES)


def _names_in(headers: Iterable[Path]) -> set[str]:
    return {name for header in headers for name in _API_NAME.findall(re.sub("//.*", "", header.read_text()))}
