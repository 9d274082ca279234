"""Marks the loops of device code that may be waiting for another core; see WaitLoop in kernscope/sync.h."""

from collections.abc import Iterator

from kernscope.toolchain.rewrite.tokens import Source, is_name

_MARK = "if (::kernscope::WaitLoop kernscope_wait_loop; false) {} else"
_STEPS = {"++", "--", "+=", "-=", "*=", "/="}


def mark_wait_loops(source: Source) -> None:
    bodies = list(_device_bodies(source))
    loops = [index for index in source.find("while", "do", "for") if any(index in body for body in bodies)]
    waiting = [index for index in loops if _may_wait(source, index)]
    for index in waiting:
        source.prepend(index, _MARK)
    if waiting:
        source.appendix += "\nstatic const bool kernscope_has_wait_loops = ::kernscope::expect_wait_loops();\n"


def _device_bodies(source: Source) -> Iterator[range]:
    for marker in source.find("__aicore__", "__global__", "aicore"):
        opener = source.scan(marker + 1 + (source[marker + 1] == "]"), "{", ";")
        while opener is not None and source[opener] == "{":  # a constructor's initialisers may have braces too
            yield range(opener, source.partner(opener))
            following = source.partner(opener) + 1
            opener = source.scan(following, "{", ";") if source[following] in (",", "{") else None


def _may_wait(source: Source, keyword: int) -> bool:
    """A loop that counts its way to an end is doing work, not waiting."""
    if source[keyword] == "do":
        header = (source.scan(keyword, "while") or keyword) + 1
        end = source.partner(header)
    else:
        header = keyword + 1
        after = source.partner(header) + 1
        if source[keyword] == "while" and source[after] == ";" and _ends_do_loop(source, keyword):
            return False
        end = source.partner(after) if source[after] == "{" else source.scan(after, ";") or after
    condition = source.words(header + 1, source.partner(header))
    if source[keyword] == "for":
        clauses = [index for index in source.level(header + 1) if source[index] == ";"]
        if len(clauses) != 2:
            return False
        condition = source.words(clauses[0] + 1, clauses[1])
    if condition in (["0"], ["false"]):
        return False
    if "GetValue" in condition and {"==", "!="} & set(condition):
        return True
    stepped = {
        source[index]
        for index in range(keyword, end)
        if source[index + 1] in _STEPS
        or source[index - 1] in ("++", "--")
        or (source[index + 1] == "=" and source[index + 2] == source[index])
    }
    counted = any(is_name(word) and word in stepped for word in condition)
    return not counted or ("&&" in condition and source[keyword] != "for")


def _ends_do_loop(source: Source, keyword: int) -> bool:
    if source[keyword - 1] == "}":
        return source[source.partner(keyword - 1) - 1] == "do"
    return source[keyword - 1] == ";" and source[source.scan(keyword - 2, "do", ";", "{", "}", step=-1) or 0] == "do"
