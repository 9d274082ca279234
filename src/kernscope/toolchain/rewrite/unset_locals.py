"""Shows the runtime each local of device code that is declared with no value; see machine/unset_scalars.h."""

from collections.abc import Iterator

from kernscope.toolchain.layout import is_ours
from kernscope.toolchain.rewrite.declarators import in_function
from kernscope.toolchain.rewrite.tokens import Source, is_name

_NOT_A_PLAIN_LOCAL = {
    *("return", "goto", "throw", "delete", "new", "else", "do", "if", "case", "asm", "sizeof", "operator", "not"),
    *("using", "typedef", "struct", "class", "union", "enum", "void", "namespace", "template", "friend"),
    *("static", "extern", "thread_local", "constexpr", "const", "register"),
}


def watch_unset_locals(source: Source) -> None:
    for start in _statements(source):
        calls, end = _calls_after(source, start)
        if calls and in_function(source, start):
            source.prepend(start, "::kernscope::declaring();")
            source.append(end, f"{' '.join(calls)} ::kernscope::declared();")


def _statements(source: Source) -> Iterator[int]:
    done = 0
    for marker in source.find("__aicore__", "__global__", "aicore", "__simd_vf__"):
        body = source.scan(marker + 1 + (source[marker + 1] == "]"), "{", ";") if marker > done else None
        if body is not None and source[body] == "{" and not is_ours(source.file(body)):
            done = source.partner(body)
            yield from (index + 1 for index in range(body, done) if source[index] in (";", "{", "}"))


def _calls_after(source: Source, start: int) -> tuple[list[str], int]:
    """What to add after the statement, if it is a declaration with no `=` or braces, and where it ends."""
    index = _first_name(source, start)
    calls = []
    while index is not None:
        name = source[index]
        index += 1
        if source[index] == "(":
            calls.append(f"::kernscope::constructed({name});")
            index = source.partner(index) + 1
        elif source[index] == "[":
            calls.append(f"::kernscope::left_unset({name}, sizeof {name});")
            while source[index] == "[":
                index = source.partner(index) + 1
        else:
            calls.append(f"::kernscope::left_unset(__builtin_addressof({name}), sizeof {name});")
        if source[index] == ";":
            return calls, index
        if source[index] != ",":
            break
        index += 1
        while source[index] == "*":
            index += 1
        if not is_name(source[index]):
            break
    return [], start


def _first_name(source: Source, start: int) -> int | None:
    """The last of the words that the statement starts with, if those before it can be a type."""
    index = start
    while is_name(source[index]) or source[index] == "::" or (index > start and source[index] in ("*", "<")):
        if source[index] in _NOT_A_PLAIN_LOCAL or source[index].startswith("__"):
            return None
        if source[index] == "<":
            closer = source.angle_partner(index)
            if closer == index or ";" in source.words(index, closer):
                return None
            index = closer
        index += 1
    name = index - 1
    return name if name > start and is_name(source[name]) and source[name - 1] != "::" else None
