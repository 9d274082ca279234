"""A kernel may declare one of the 950's built-in vectors again, with clang's attribute. Both must name one type."""

import re

from kernscope.toolchain.rewrite.tokens import Source

_MARKER = "__kernscope_vector_type__"
_BUILT_IN = re.compile(r"(u?(char|short|int|long|longlong)|float)[234]|half2")


def merge_short_vectors(source: Source) -> None:
    """The form is `typedef T name __attribute__((ext_vector_type(n)))`."""
    for marker in source.find(_MARKER):
        name, keyword = marker - 4, source.scan(marker - 4, "typedef", ";", step=-1)
        if keyword is None or source[keyword] != "typedef" or not _BUILT_IN.fullmatch(source[name]):
            source.replace(marker, "ext_vector_type")
            continue
        length = source.spelling(marker + 1, source.partner(marker + 1) + 1)
        source.append(keyword, "::kernscope::numbers::ShortVector<")
        source.prepend(name, f", {length}>")
        source.erase(name + 1, source.partner(name + 2) + 1)
