"""What the 950's threads add to the language, and what their warps need to be told of loops."""

import re
from collections.abc import Iterator

from kernscope.toolchain.rewrite.declarators import declarators, enclosing, in_function
from kernscope.toolchain.rewrite.tokens import Source, is_name

_RUNTIME = "::kernscope::simt"
_BOUNDS = {"__launch_bounds__": "bound_threads", "__maxnreg__": "bound_registers"}
_WARP_CALL = re.compile(r"__shfl|asc_(shfl\w*|ballot|all|any|activemask|reduce_(add|max|min))|Warp\w+Sync|ActiveMask")
_NOT_A_FUNCTION = {"if", "for", "while", "switch", "constexpr", "__attribute__", "decltype", *_BOUNDS}


def rewrite_threads(source: Source) -> None:
    _state_bounds(source)
    _place_dynamic_arrays(source)
    _count_rounds(source)


def _state_bounds(source: Source) -> None:
    """A bound becomes the function's first statement, where it may still name a template's parameter."""
    for marker in source.find(*_BOUNDS):
        closer = source.partner(marker + 1)
        arguments = source.split(marker + 1, closer)
        if source[marker + 1] != "(" or not arguments:
            continue
        call = f"{_RUNTIME}::{_BOUNDS[source[marker]]}({source.spelling(marker + 2, closer)});"
        source.erase(marker, closer + 1)
        for body in _bodies_declared_at(source, closer + 1):
            source.append_unseen(body, call)


def _bodies_declared_at(source: Source, start: int) -> Iterator[int]:
    end = source.scan(start, "{", ";")
    if end is not None and source[end] == "{":
        yield end
    elif end is not None and source[end - 1] == ")":
        for name in source.find(source[source.partner(end - 1) - 1]):
            if name > end and source[name + 1] == "(" and source[source.partner(name + 1) + 1] == "{":
                yield source.partner(name + 1) + 1


def _place_dynamic_arrays(source: Source) -> None:
    """`extern __ubuf__ T a[];` becomes a name for its type, and `a` that of the block's dynamic area."""
    for qualifier in source.find("__ubuf__"):
        start = enclosing(source, qualifier) + 1
        if source[start - 1] in ("(", "[", "<") or "extern" not in source.words(start, qualifier + 2):
            continue
        declared = declarators(source, start)
        if not declared or any(source[each.name + 1] != "[" for each in declared):
            continue
        source.replace(start + source.words(start, qualifier + 2).index("extern"), "typedef")
        for each in declared:
            name, alias = source[each.name], f"kernscope_array_{each.name}"
            area = f"{_RUNTIME}::dynamic_array<{alias}>()"
            source.replace(each.name, alias)
            if in_function(source, each.name):
                source.append(declared[-1].tokens.stop, f"auto& {name} = {area};")
                continue
            for use in source.find(name):
                if use > each.name and source[use - 1] not in (".", "->"):
                    source.replace(use, area)


def _count_rounds(source: Source) -> None:
    """Threads that are in different rounds of a loop do not make a warp call together, though the line is the same."""
    waiting = [name for name in source.vocabulary() if _WARP_CALL.fullmatch(name)]
    if not source.find("threadIdx", "laneid", "GetThreadIdx"):  # calls on registers have some of those names too
        return
    seen, loops = set(waiting), set()
    while waiting:
        for call in source.find(waiting.pop()):
            for opener in _blocks_around(source, call):
                word = _word_before(source, opener)
                if word in ("for", "while", "do"):
                    loops.add(opener)
                elif is_name(word) and word not in _NOT_A_FUNCTION | seen:
                    seen.add(word)
                    waiting.append(word)
    for opener in loops:
        source.append(opener, f"const {_RUNTIME}::Round kernscope_round_{opener};")


def _blocks_around(source: Source, index: int) -> Iterator[int]:
    while index > 0:
        index -= 1
        if source[index] == "{":
            yield index
        index = min(index, source.partner(index))


def _word_before(source: Source, opener: int) -> str:
    """The keyword of the statement, or the name of the function, that this block is the body of."""
    index = opener - 1
    while source[index] in ("const", "noexcept", "override"):
        index -= 1
    if source[index] == ")":
        return source[source.partner(index) - 1]
    return "do" if source[index] == "do" else ""
