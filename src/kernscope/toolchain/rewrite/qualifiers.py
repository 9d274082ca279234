"""Removes the vendor's qualifiers, and makes on-chip casts and arrays point into the modelled memories."""

from kernscope.toolchain.rewrite.tokens import Source, is_name

_DROPPED = ("__global__", "__aicore__", "__vector__", "__cube__", "__kfc_workspace__")
_SPACES = {"__ubuf__": "UB", "__cbuf__": "L1", "__ca__": "L0A", "__cb__": "L0B", "__cc__": "L0C"}
_CV = ("const", "volatile")
_BEFORE_A_CAST = {"return", "else", "do"}


def rewrite_qualifiers(source: Source) -> None:
    for index in source.find(*_DROPPED):
        source.replace(index, "")
    for index in source.find("aicore"):
        opener = index - 3 if source.words(index - 3, index) == ["[", "host", ","] else index - 1
        if source[opener] == "[" and source[index + 1] == "]":
            source.erase(opener, index + 2)
    for index in source.find(*_SPACES):
        source.replace(index, "")
        space = f"::kernscope::Space::{_SPACES[source[index]]}"
        before = next(at for at in range(index - 1, -2, -1) if source[at] not in _CV)
        if source[before] == "(":
            _rewrite_c_cast(source, before, space)
        elif source[before] == "<" and source[before - 1] == "reinterpret_cast":
            source.replace(
                before - 1, source.current(before - 1).replace("reinterpret_cast", "::kernscope::on_chip_cast")
            )
            source.append(before, f"{space},")
        elif source[before] in (";", "{", "}"):
            _rewrite_arrays(source, before + 1, space)


def _rewrite_c_cast(source: Source, opener: int, space: str) -> None:
    closer = source.partner(opener)
    is_call = (is_name(source[opener - 1]) and source[opener - 1] not in _BEFORE_A_CAST) or source[opener - 1] == ">"
    if source[closer - 1] == "*" and not is_call and source[closer + 1] not in (";", ",", ")", "{", ">", "const"):
        source.append(closer, f"(::kernscope::OnChip<{space}>)")


def _rewrite_arrays(source: Source, start: int, space: str) -> None:
    """`T a[N], b[M];` becomes references to on-chip storage."""
    end = source.scan(start, ";", "=", "(", "{")
    if end is None or source[end] != ";" or source[end - 1] != "]":
        return
    parts = source.split(start - 1, end)
    extents = [source.scan(part.start, "[") or end for part in parts]
    element = " ".join(word for word in source.words(start, extents[0] - 1) if word not in _SPACES)
    if element.endswith("*"):  # an array of pointers lies on the stack
        return
    declarations = [
        f"auto& {source[first - 1]} = "
        f"::kernscope::on_chip_array<{space}, {element}{source.spelling(first, part.stop)}>([] {{}})"
        for first, part in zip(extents, parts, strict=True)
    ]
    source.erase(start, end)
    source.replace(start, "; ".join(declarations))
