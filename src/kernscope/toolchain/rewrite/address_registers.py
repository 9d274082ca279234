"""The C API's address registers count the rounds of the hardware loops around them, so each call is told those."""

import re
from collections.abc import Iterator

from kernscope.toolchain.rewrite.declarators import scope_opener
from kernscope.toolchain.rewrite.tokens import Source

_CALL = re.compile(r"asc_(update_addr|create_iter)_reg_b(8|16|32)")


def give_loop_rounds(source: Source) -> None:
    for call in source.find(*filter(_CALL.fullmatch, source.vocabulary())):
        if source[call + 1] == "(" and source[call - 1] != "addr_reg":
            rounds = "".join(f"static_cast<unsigned>({counter}), " for counter in _counters_around(source, call))
            source.append(call + 1, f"{{{rounds}0u}},")


def _counters_around(source: Source, index: int) -> Iterator[str]:
    """From the innermost `for` block outwards. A hardware loop counts from 0, in steps of 1."""
    while (opener := scope_opener(source, index)) is not None:
        head = source.partner(opener - 1)
        if source[head - 1] == "for":
            start = source.scan(head + 1, "=", ";")
            if start is None or source[start] != "=":
                return
            yield source[start - 1]
        index = opener
