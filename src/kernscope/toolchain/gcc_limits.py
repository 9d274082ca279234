"""What must not be compiled with g++, because the checks would not see it.

g++ gives no callback for a struct that a call takes straight from memory, or returns straight into it. Our 16-bit
floats and short vectors are structs, and threads use them in just that way: `y[i] = __float2half(__half2float(x[i]))`.
"""

import re

from kernscope.errors import MissingToolError
from kernscope.toolchain.compiler import OLDEST_CLANG
from kernscope.toolchain.layout import is_ours
from kernscope.toolchain.rewrite.tokens import Source

_IN_THREADS = ("threadIdx", "GetThreadIdx", "dim3", "Dim3")
_STRUCTS = re.compile(
    r"half2?|b?float16(x2)?_t|complex(32|64)|(u?(char|short|int|long|longlong)|float)[234]|(hi)?(fp|float)[48][x_]\w*t"
)


def refuse_structs_in_threads(preprocessed: str) -> None:
    source = Source(preprocessed)

    def first_use(*names: str) -> int | None:
        return next((index for index in source.find(*names) if not is_ours(source.place(index)[0])), None)

    struct = first_use(*filter(_STRUCTS.fullmatch, source.vocabulary()))
    if struct is not None and first_use(*_IN_THREADS) is not None:
        raise MissingToolError(
            f"this source has threads and `{source[struct]}`, and with g++ some of their accesses would go unchecked",
            locations=[source.location(struct)],
            help=f"install clang {OLDEST_CLANG} or newer (`apt install clang-19`), and unset KERNSCOPE_CXX",
        )
