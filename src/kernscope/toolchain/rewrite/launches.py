"""`kernel<<<blocks, l2, stream>>>(arguments)` becomes `(configure_launch(blocks, l2, stream), kernel(arguments))`."""

from kernscope.toolchain.rewrite.tokens import Source, is_name

_BEFORE_AN_EXPRESSION = {"return", "else", "do"}
_CONFIGURE = "configure_launch"


def rewrite_launches(source: Source) -> None:
    for opener in source.find("<<<"):
        closes = (index for index in source.level(opener) if source.words(index, index + 4) == [">", ">", ">", "("])
        closer = next(closes, None)
        if closer is None or source[opener - 1] == "operator":
            continue
        configuration = source.spelling(opener + 1, closer)
        source.prepend(_callee_start(source, opener), f"(::kernscope::{_CONFIGURE}({configuration}),")
        source.erase(opener, closer + 3)
        for argument in source.split(closer + 3, source.partner(closer + 3)):
            if _names_a_variable(source.words(argument.start, argument.stop)):
                source.prepend(argument.start, "::kernscope::launch_argument(")
                source.append(argument.stop - 1, ")")
        source.append(source.partner(closer + 3), ")")


def without_launches_of(kernel: str, rewritten: str) -> str:
    """Drops those that give no template arguments."""
    if _CONFIGURE not in rewritten:
        return rewritten
    source = Source(rewritten)
    for index in source.find(_CONFIGURE):
        opener, comma = index - 4, source.partner(index + 1) + 1
        if source.words(comma, comma + 3) == [",", kernel, "("]:
            source.erase(opener + 1, source.partner(opener))
            source.append(opener, "void()")
    return source.edited()


def _names_a_variable(words: list[str]) -> bool:
    """A literal 0 or a braced list would lose its meaning in a call, and so would a bit-field."""
    return len(words) == 1 and is_name(words[0]) and words[0] != "__null"


def _callee_start(source: Source, end: int) -> int:
    index = end - 1
    while True:
        if source[index] == ")":
            return source.partner(index)
        if source[index] == "]":
            index = source.partner(index) - 1
            continue
        if source[index] == ">":
            index = source.angle_partner(index) - 1
        if source[index - 1] not in ("::", ".", "->"):
            return index
        if (
            not (is_name(source[index - 2]) or source[index - 2] in (">", "]"))
            or source[index - 2] in _BEFORE_AN_EXPRESSION
        ):
            return index - 1
        index -= 2
