"""The one line of the chip's assembly that kernels write by hand: reading the cycle counter."""

from kernscope.toolchain.rewrite.tokens import Source


def rewrite_assembly(source: Source) -> None:
    for keyword in source.find("asm", "__asm__"):
        opener = source.scan(keyword, "(", ";")
        if opener is None or "SYS_CNT" not in source[opener + 1]:
            continue
        target = source.scan(opener + 1, "(")
        if target is not None:
            assignment = f"{source.spelling(target, source.partner(target) + 1)} = ::kernscope::cycle()"
            source.erase(keyword, source.partner(opener) + 1)
            source.replace(keyword, assignment)
