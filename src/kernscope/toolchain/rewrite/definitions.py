"""Finds where classes and functions are defined, among a source's tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

from kernscope.toolchain.rewrite.declarators import scope_opener
from kernscope.toolchain.rewrite.tokens import Source, is_name

_AFTER_PARAMETERS = ("const", "noexcept", "&")


@dataclass(frozen=True)
class Definition:
    """A function with its body."""

    owner: str
    """Its class, or "" for a free function."""
    parameters: list[str]
    signature: set[str]
    """The words of its result and parameters, and "()" for a call operator."""
    body: int
    """The opening brace."""


def class_bodies(source: Source, name: str) -> Iterator[int]:
    """The opening brace of each definition of that class."""
    for index in source.find(name):
        if source[index - 1] in ("class", "struct") and source[index + 1] in ("{", ":"):
            yield source.scan(index, "{") or index


def definitions(source: Source, name: str) -> Iterator[Definition]:
    """`name` may be `~Class`, or `operator` for the call operator."""
    for index in source.find(name.removeprefix("~")):
        if (source[index - 1] == "~") != name.startswith("~"):
            continue
        is_call_operator = name == "operator" and source.words(index + 1, index + 4) == ["(", ")", "("]
        opener = index + (3 if is_call_operator else 1)
        if name != "operator" and source[opener] == "<":  # a constructor may repeat its class's arguments
            opener = source.angle_partner(opener) + 1
        body = source.partner(opener) + 1
        while source[body] in _AFTER_PARAMETERS:
            body += 1
        if source[opener] != "(" or source[body] != "{":
            continue
        start = (source.scan(index, ";", "{", "}", step=-1) or -1) + 1
        parts = source.split(opener, source.partner(opener))
        signature = {*source.words(start, body), *(["()"] if is_call_operator else [])}
        owner = owner_of(source, index - name.startswith("~"))
        yield Definition(owner, [_passed(source, part) for part in parts], signature, body)


def owner_of(source: Source, name: int) -> str:
    if source[name - 1] == "::":
        return source[source.angle_partner(name - 2) - 1 if source[name - 2] == ">" else name - 2]
    return enclosing_class(source, name)


def enclosing_class(source: Source, index: int) -> str:
    opener = scope_opener(source, index)
    if opener is None:
        return ""
    head = range((source.scan(opener - 1, ";", "{", "}", step=-1) or -1) + 1, opener)
    return next((source[at + 1] for at in reversed(head) if source[at] in ("class", "struct")), "")


def _passed(source: Source, parameter: range) -> str:
    words = source.words(parameter.start, parameter.stop)
    words = words[: words.index("=")] if "=" in words else words
    return next(filter(is_name, reversed(words))) + ("..." if "..." in words else "")
