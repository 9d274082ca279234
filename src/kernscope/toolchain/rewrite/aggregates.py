"""Keeps the aggregates of C++17, which kernels are written in, under the C++20 that our headers need."""

from kernscope.toolchain.rewrite.declarators import scope_opener
from kernscope.toolchain.rewrite.definitions import enclosing_class
from kernscope.toolchain.rewrite.tokens import Source


def drop_defaulted_constructors(source: Source) -> None:
    """C++20 takes braces away from a struct that has one, even if it is the only constructor."""
    for keyword in source.find("default"):
        name, opener = keyword - 4, scope_opener(source, keyword) if source[keyword - 1] == "=" else None
        if opener is None or source.words(name + 1, keyword) != ["(", ")", "="] or source[name - 1] == "~":
            continue
        start = (source.scan(name, ";", "{", "}", ":", step=-1) or opener) + 1
        if source[name] == enclosing_class(source, name) and _is_the_only_one(source, opener, name, start):
            source.erase(start, keyword + 1)


def _is_the_only_one(source: Source, opener: int, name: int, start: int) -> bool:
    members = list(source.level(opener + 1))
    constructors = [
        index
        for index in members
        if source[index] == source[name] and source[index + 1] in ("(", "<") and source[index - 1] != "~"
    ]
    inherits = any(source[index] == "using" and source[index + 2] != "=" for index in members)
    return constructors == [name] and not inherits and "explicit" not in source.words(start, name)
