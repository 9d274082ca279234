"""Removes the vendor's qualifiers that say where code runs."""

from kernscope.toolchain.rewrite.tokens import Source

_DROPPED = ("__global__", "__aicore__", "__vector__", "__cube__", "__kfc_workspace__")


def drop_qualifiers(source: Source) -> None:
    for index in source.find(*_DROPPED):
        source.replace(index, "")
    for index in source.find("aicore"):
        opener = index - 3 if source.words(index - 3, index) == ["[", "host", ","] else index - 1
        if source[opener] == "[" and source[index + 1] == "]":
            source.erase(opener, index + 2)
