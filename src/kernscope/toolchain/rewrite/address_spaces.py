"""Makes `__ubuf__` objects, and pointers cast to `__ubuf__` and its kin, lie in the modelled memories.

g++ has no address spaces, so the qualifier cannot travel with the type. It is followed through aliases here.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

from kernscope.errors import UnsupportedError
from kernscope.toolchain.rewrite.declarators import (
    INDIRECTIONS,
    Declarator,
    declarators,
    enclosing,
    in_function,
    plain_tokens,
    scope_opener,
)
from kernscope.toolchain.rewrite.tokens import Source, is_name

_SPACES = {"__ubuf__": "UB", "__cbuf__": "L1", "__ca__": "L0A", "__cb__": "L0B", "__cc__": "L0C"}
_TYPE_QUALIFIERS = ("const", "volatile", "__restrict", "__restrict__", *_SPACES)
_STORAGE = ("static", "inline", "thread_local")
_BEFORE_AN_EXPRESSION = ("return", "else", "do")


@dataclass(frozen=True, order=True)
class _Mention:
    """A qualifier, or the name of an alias whose type has one."""

    index: int
    qualifier: str
    is_pointer: bool = False

    @property
    def space(self) -> str:
        return f"::kernscope::Space::{_SPACES[self.qualifier]}"


def place_on_chip(source: Source) -> None:
    mentions = [_Mention(index, source[index]) for index in source.find(*_SPACES)]
    for mention in mentions:
        source.replace(mention.index, "")
    seen = set()
    rewritten: set[int] = set()
    while mentions:
        mention = heapq.heappop(mentions)
        if mention.index in seen:
            continue
        seen.add(mention.index)
        holder = enclosing(source, mention.index)
        if holder in rewritten:
            continue
        if _is_functional_cast(source, mention):
            _rewrite_functional_cast(source, mention)
        elif source[holder] == "(":
            _rewrite_c_cast(source, holder, mention, rewritten)
        elif source[holder] == "<":
            _rewrite_template_argument(source, holder, mention, rewritten)
        elif aliases := list(_aliases(source, holder + 1, mention)):
            for name, is_pointer in aliases:
                for use in _uses(source, name):
                    heapq.heappush(mentions, _Mention(use, mention.qualifier, is_pointer))
        elif source[holder] != "[":
            _place_objects(source, holder + 1, mention, rewritten)


def _aliases(source: Source, start: int, mention: _Mention) -> Iterator[tuple[int, bool]]:
    """Where each new name is, and whether it stands for a pointer."""
    words = {source[index]: index for index in plain_tokens(source, start, mention.index)}
    if "using" in words and "=" in words:
        end = source.scan(mention.index, ";") or mention.index
        yield words["using"] + 1, mention.is_pointer or _has_indirection(source, mention.index, end)
    elif "typedef" in words or source[mention.index + 1] == "typedef":
        for each in declarators(source, start):
            yield each.name, mention.is_pointer or each.last_indirection is not None


def _uses(source: Source, name: int) -> Iterator[int]:
    """Up to where its block ends. Outside a function it is visible to the end, unless it is declared again."""
    opener = scope_opener(source, name)
    scope_end = len(source) if opener is None else source.partner(opener)
    local = in_function(source, name)
    for index in source.find(source[name]):
        if index <= name or source[index - 1] in (".", "->"):
            continue
        if index > scope_end and local:
            return
        if source[index - 1] in ("using", "class", "typename", "struct") and source[index + 1] != "::":
            if index > scope_end:
                return
            continue
        yield index


def _has_indirection(source: Source, start: int, end: int) -> bool:
    return any(
        source[index] in INDIRECTIONS or (source[index] == "(" and source[index + 1] in INDIRECTIONS)
        for index in plain_tokens(source, start, end)
    )


def _is_pointer_type(source: Source, mention: _Mention, end: int) -> bool:
    """Whether the tokens from the mention to `end` finish a pointer's type, and declare no name."""
    rest = [index for index in plain_tokens(source, mention.index, end) if source[index] not in _TYPE_QUALIFIERS]
    if not rest:
        return False
    if any(source[index] in (",", "=", ";") for index in rest):
        return False
    to_an_array = any(source.words(index, index + 3) == ["(", "*", ")"] for index in rest)
    return to_an_array or source[rest[-1]] == "*" or (mention.is_pointer and rest == [mention.index])


def _rewrite_c_cast(source: Source, opener: int, mention: _Mention, rewritten: set[int]) -> None:
    closer, before = source.partner(opener), source[opener - 1]
    is_call = (is_name(before) and before not in _BEFORE_AN_EXPRESSION) or before == ">"
    has_operand = source[closer + 1] not in (";", ",", ")", "{", ">", "const", "->", "=", "noexcept")
    if has_operand and not is_call and _is_pointer_type(source, mention, closer):
        source.append(closer, f"(::kernscope::OnChip<{mention.space}>)")
        rewritten.add(opener)


def _end_of_name(source: Source, index: int) -> int:
    return source.angle_partner(index + 1) if source[index + 1] == "<" else index


def _start_of_name(source: Source, index: int) -> int:
    while source[index - 1] == "::" and (is_name(source[index - 2]) or source[index - 2] == ">"):
        index = source.angle_partner(index - 2) - 1 if source[index - 2] == ">" else index - 2
    return index - (source[index - 1] in ("::", "typename"))


def _is_functional_cast(source: Source, mention: _Mention) -> bool:
    opener = _end_of_name(source, mention.index) + 1
    before = source[_start_of_name(source, mention.index) - 1]
    in_an_expression = before in ("=", "(", ",", "return", "?", "+", "*")
    return mention.is_pointer and in_an_expression and source[opener] == "(" and source[opener + 1] not in (")", "*")


def _rewrite_functional_cast(source: Source, mention: _Mention) -> None:
    source.prepend(_start_of_name(source, mention.index), f"::kernscope::on_chip_cast<{mention.space},")
    source.append(_end_of_name(source, mention.index), ">")


def _rewrite_template_argument(source: Source, opener: int, mention: _Mention, rewritten: set[int]) -> None:
    closer = source.angle_partner(opener)
    if source[opener - 1] == "reinterpret_cast":
        if _is_pointer_type(source, mention, closer):
            cast = source.current(opener - 1).replace("reinterpret_cast", "::kernscope::on_chip_cast")
            source.replace(opener - 1, cast)
            source.append(opener, f"{mention.space},")
            rewritten.add(opener)
        return
    declares_an_object = is_name(source[closer + 1]) and source[closer + 2] in (";", "[", "{", "=")
    holds_elements = source[opener - 1] == "array" and not _has_indirection(source, mention.index, closer)
    if declares_an_object and holds_elements and not mention.is_pointer:
        raise _cannot_place(source, closer + 1, mention, "inside a template's argument")


def _place_objects(source: Source, start: int, mention: _Mention, rewritten: set[int]) -> None:
    """Each object becomes the member of a struct, which keeps its attributes, and a reference to on-chip storage."""
    declared = declarators(source, start)
    on_chip = [each for each in declared if _lies_on_chip(each, mention, declared[0])]
    if not on_chip:
        return
    specifiers = range(start, declared[0].tokens.start)
    if any(source.current(index) == "typedef" for index in specifiers):  # the dynamic area; see threads.py
        return
    for each in on_chip:
        if obstacle := _obstacle(source, each, specifiers):
            raise _cannot_place(source, each.name, mention, obstacle)
    rewritten.add(start - 1)
    repeated = " ".join(source.current(index) for index in specifiers if source[index] not in _STORAGE)
    for index in specifiers:
        if source[index] in _STORAGE:
            source.replace(index, "")
    for each in declared:
        first, end = each.tokens.start, each.tokens.stop
        if each is not declared[0]:
            source.prepend(first, repeated)
        source.replace(end, ";")
        if each in on_chip:
            name, holder = source[each.name], f"kernscope_object_{each.name}"
            source.prepend(start if each is declared[0] else first, f"struct {holder} {{")
            source.append(end, f"}}; auto& {name} = ::kernscope::on_chip_object<{mention.space}, {holder}>().{name};")


def _lies_on_chip(declarator: Declarator, mention: _Mention, first: Declarator) -> bool:
    if mention.is_pointer:
        return False
    if mention.index < first.tokens.start:
        return declarator.last_indirection is None
    return (declarator.last_indirection or declarator.tokens.start - 1) < mention.index < declarator.name


def _obstacle(source: Source, declarator: Declarator, specifiers: range) -> str:
    if not in_function(source, declarator.name):
        return "outside a function"
    if "extern" in source.words(specifiers.start, specifiers.stop):
        return "as `extern`"
    return "with an initialiser" if declarator.initialised else ""


def _cannot_place(source: Source, name: int, mention: _Mention, how: str) -> UnsupportedError:
    return UnsupportedError(
        f"`{source[name]}` is declared `{mention.qualifier}` {how}, and kernscope cannot place it",
        locations=[source.location(name)],
        help="declare it as a plain local variable or array, and pass a pointer to where it is needed",
    )
