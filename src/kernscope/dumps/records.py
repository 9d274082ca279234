"""What a kernel asks to print, before a board's version decides how."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kernscope.dumps.model import Tensor
from kernscope.dumps.printf import Argument
from kernscope.errors import UnsupportedError

if TYPE_CHECKING:
    from kernscope.dumps.elements import Array


@dataclass(frozen=True, eq=False)
class Printf:
    """Integers and pointers are `int`; half, bfloat16 and float are `float`."""

    format: str
    arguments: Sequence[Argument] = ()


@dataclass(frozen=True, eq=False)
class Assertion:
    """A failed `assert`, or with a `message` (it may be empty) a failed `ascendc_assert`."""

    file: str
    line: int
    expression: str
    function: str = ""
    message: Printf | None = None


@dataclass(frozen=True, eq=False)
class Timestamp:
    desc: int
    cycle: int
    pc: int = 0
    entry: int | None = 0

    def __str__(self) -> str:
        entry = "" if self.entry is None else f", entry is {self.entry}"
        return f"descId is {self.desc}, rsv is 0, timeStamp is {self.cycle}, pcPtr is {self.pc}{entry}.\n"


Record = Tensor | Printf | Assertion | Timestamp


@dataclass(frozen=True)
class CoreRecords:
    """One core's calls during one launch, in order. `core` is `AIV` or `AIC`."""

    core: str
    block: int
    records: Sequence[Record]


def tensor_record(
    data: bytes,
    dtype: str,
    desc: int,
    position: str = "UB",
    address: int = 0,
    shape: Sequence[int] = (),
    undefined: "Array | None" = None,
) -> Tensor:
    """A tensor from its bytes in device memory. `undefined` has an entry for each element."""
    from kernscope.dumps.elements import element_named  # loads NumPy

    element = element_named(dtype)
    if element is None:
        raise UnsupportedError(f"a board cannot dump a tensor of `{dtype}`")
    mask = None if undefined is None else undefined.astype(bool)
    return Tensor(element.decode(data), element.name, desc, position, address, tuple(shape), mask)
