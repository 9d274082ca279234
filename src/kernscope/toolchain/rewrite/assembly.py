"""Inline assembly that reads a register of the device, which the host's assembler does not know."""

import re

from kernscope.toolchain.rewrite.tokens import Source

_READ = re.compile(r'"MOV\s+%0,\s*(SYS_CNT|PC)\b')
# The program counter serves only to preload code, which has no effect here.
_VALUES = {"SYS_CNT": "::kernscope::cycle()", "PC": "0"}


def rewrite_assembly(source: Source) -> None:
    for keyword in source.find("asm", "__asm__"):
        opener = source.scan(keyword, "(", ";")
        if opener is None or not (read := _READ.match(source[opener + 1])):
            continue
        target = source.scan(opener + 1, "(")
        if target is not None:
            assignment = f"{source.spelling(target, source.partner(target) + 1)} = {_VALUES[read[1]]}"
            source.erase(keyword, source.partner(opener) + 1)
            source.replace(keyword, assignment)
