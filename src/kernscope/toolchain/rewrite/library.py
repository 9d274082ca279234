"""Joins a toolkit's library to the checks. Its files are not changed: this works on the preprocessed text."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from kernscope.errors import UnsupportedError
from kernscope.toolchain.layout import TOOLKIT_FOLDER
from kernscope.toolchain.rewrite.declarators import scope_opener
from kernscope.toolchain.rewrite.definitions import Definition, class_bodies, definitions, enclosing_class, owner_of
from kernscope.toolchain.rewrite.tokens import Source

# The intrinsics of a vector core that touch memory.
_INTRINSIC = re.compile(r"v[a-z]{2}[a-z0-9_]*|copy_(?:gm|ubuf)_to_\w+|[gs]et_cmpmask|scatter_vnchwconv_\w+")
# Automatic synchronisation does not cover these parts.
_ON_POINTERS = re.compile(rf"{TOOLKIT_FOLDER}(pto|.*/c_api)/")
_BEFORE_A_STATEMENT = (";", "{", "}", ")", "else", ":")
# These have overloads that differ only in the address space of a pointer. The first one serves for all.
_OVERLOADED_BY_SPACE = ("asc_dump", "Init")


def adapt_library_calls(source: Source) -> None:
    """For any of the library's headers."""
    for index in source.find(*filter(_INTRINSIC.fullmatch, source.vocabulary())):
        is_call = source[index + 1] == "(" and source[index - 1] in _BEFORE_A_STATEMENT
        if is_call and TOOLKIT_FOLDER in source.file(index) and not _ON_POINTERS.search(source.file(index)):
            _mark_call(source, index, index + 1)
    _mark_calls_checked_for_users(source)
    _rename_repeated_overloads(source)
    _drop_what_only_the_vendors_compiler_takes(source)
    for index in source.find("kernscope_users_only"):
        closer = source.partner(index + 1)
        source.erase(index, closer + 1 if TOOLKIT_FOLDER in source.file(index) else index + 2)
        source.replace(closer, "")
    for index in source.find("InitBuffer"):
        arguments = source.split(index + 1, source.partner(index + 1)) if source[index + 1] == "(" else []
        if arguments and source[index - 1] in (".", "->") and TOOLKIT_FOLDER in source.file(index):
            source.prepend(arguments[0].start, "::kernscope::toolkit::its_own(")
            source.append(arguments[0].stop - 1, ")")


def _mark_call(source: Source, start: int, opener: int) -> None:
    source.prepend(start, "(::kernscope::toolkit::TensorCall(),")
    source.append(source.partner(opener), ")")


def _mark_calls_checked_for_users(source: Source) -> None:
    hooks = [hook for hook in _table()["hooks"] if hook.get("users_only")]
    for index in source.find(*(name.removeprefix("::") for hook in hooks for name in hook["functions"])):
        start = index - 2 if source.words(index - 2, index) == ["AscendC", "::"] else index
        if TOOLKIT_FOLDER not in source.file(index) or source[start - 1] not in (*_BEFORE_A_STATEMENT, "return"):
            continue
        opener = source.angle_partner(index + 1) + 1 if source[index + 1] == "<" else index + 1
        if source[opener] == "(" and source[source.partner(opener) + 1] == ";":
            _mark_call(source, start, opener)


def _rename_repeated_overloads(source: Source) -> None:
    seen: Counter[object] = Counter()
    for index in source.find(*_OVERLOADED_BY_SPACE):
        if source[index + 1] != "(" or source[index - 1] in (".", "->") or TOOLKIT_FOLDER not in source.file(index):
            continue
        start = (source.scan(index, ";", "{", "}", step=-1) or -1) + 1
        if "void" not in source.words(start, index):
            continue
        closer = source.partner(index + 1)
        is_defined = source[closer + 1] == "{"
        # Namespaces are opened again and again, and a class only once.
        scope = scope_opener(source, index) if enclosing_class(source, index) else None
        key = (scope, is_defined, *_without_parameter_names(source, start, index))
        seen[key] += 1
        if seen[key] > 1:
            source.replace(index, f"{source[index]}_{seen[key]}")


def _drop_what_only_the_vendors_compiler_takes(source: Source) -> None:
    for index in source.find("get_block_idx"):  # declared again, with another result type
        if source.words(index - 1, index + 4) == ["uint32_t", "get_block_idx", "(", ")", ";"]:
            source.erase(index - 1, index + 3)
    for index in source.find("IsSameTypeV"):  # Matmul asks if its tiling is `__gm__`; the other branch serves both
        is_about_space = source.words(index + 3, index + 7) == [",", "const", "TCubeTiling", ">"]
        if is_about_space and TOOLKIT_FOLDER in source.file(index):
            source.erase(index, index + 7)
            source.replace(index, "false")
    for index in source.find("struct"):  # a specialisation for `__gm__ T`, which is `T` here
        parameter = source[index - 2]
        is_for_any_type = source.words(index + 2, index + 6) == ["<", parameter, ">", "{"]
        if source[index - 5] == "template" and is_for_any_type and TOOLKIT_FOLDER in source.file(index):
            source.erase(index - 5, source.partner(index + 5) + 1)


def _without_parameter_names(source: Source, start: int, name: int) -> Iterator[str]:
    yield from (word for word in source.words(start, name + 1) if word not in ("public", "private", ":"))
    for parameter in source.split(name + 1, source.partner(name + 1)):
        words = source.words(parameter.start, parameter.stop)
        typed = words[: words.index("=") if "=" in words else len(words)][:-1]
        yield from (word for word in typed if not word.startswith("__"))


def hook_library(source: Source, *, is_whole: bool) -> None:
    """With `is_whole` this is the text of its `kernel_operator.h`, which must have all that is not optional."""
    for name, member in _table()["members"].items():
        openers = [opener for opener in class_bodies(source, name) if TOOLKIT_FOLDER in source.file(opener)]
        if is_whole and not openers:
            raise unusable_release(f"its library defines no `{name}`")
        for opener in openers:
            source.prepend(source.partner(opener), f"public: {member}")
    for hook in _table()["hooks"]:
        for function in hook["functions"]:
            found = list(_hooked(source, function, hook))
            if is_whole and not found and not hook.get("optional"):
                raise unusable_release(f"its library defines no `{function}`")
            for definition in found:
                _add_hook(source, definition, function, hook)


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("library_hooks.toml").read_text())


def _hooked(source: Source, function: str, hook: dict[str, Any]) -> Iterator[Definition]:
    owner, _, name = function.partition("::")
    for definition in definitions(source, name):
        count = len(definition.parameters)
        has_words = hook.get("with", "(") in definition.signature and hook.get("without") not in definition.signature
        if (
            definition.owner == owner
            and hook.get("parameters", count) == count
            and has_words
            and TOOLKIT_FOLDER in source.file(definition.body)
        ):
            yield definition


def _add_hook(source: Source, definition: Definition, function: str, hook: dict[str, Any]) -> None:
    words = {str(at): name for at, name in enumerate(definition.parameters)}
    words |= {"rest": ", ".join(definition.parameters[1:]), "name": function.partition("::")[2], "value": "$value"}

    def code(key: str) -> str:
        return re.sub(r"\$(\d|[a-z]+)", lambda found: words[found[1]], hook[key]).replace("@", "::kernscope::")

    if hook.get("caller"):
        _pass_caller(source, definition.owner, words["name"])
    if "first" in hook:
        source.append(definition.body, code("first"))
    if "last" in hook:
        source.append(definition.body, f"::kernscope::toolkit::AtExit kernscope_hook{{[&] {{ {code('last')} }}}};")
    if "result" in hook:
        before, _, after = code("result").partition("$value")
        for index in range(definition.body, source.partner(definition.body)):
            if source[index] == "return":
                source.append(index, before)
                source.prepend(source.scan(index, ";") or index, after)


def _pass_caller(source: Source, owner: str, name: str) -> None:
    for index in source.find(name):
        if source.words(index + 1, index + 3) != ["(", ")"] or TOOLKIT_FOLDER not in source.file(index):
            continue
        if owner_of(source, index) == owner:
            default = "" if source[index - 1] == "::" else " = __builtin_FILE()"
            source.append(index + 1, f"const char* kernscope_caller{default}")


def unusable_release(reason: str, notes: Sequence[str] = ()) -> UnsupportedError:
    advice = "leave out `--cann-path` to use kernscope's own library"
    return UnsupportedError(f"this release of the toolkit cannot be checked: {reason}", notes=notes, help=advice)
