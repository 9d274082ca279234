"""A call's arguments as `NAME=WORD` on a command line."""

import json
from collections.abc import Sequence

from kernscope.errors import UsageError
from kernscope.hosting.definition import Definition
from kernscope.launching.command_line import Words


def named_arguments(definition: Definition, words: Sequence[str]) -> tuple[dict[str, object], Words]:
    """The call's keywords, and what saves its outputs."""
    if stray := [word for word in words if "=" not in word]:
        raise UsageError(f"`{stray[0]}` has no name", help=f"write NAME=VALUE, for {', '.join(definition.names)}")
    pairs = dict(word.split("=", 1) for word in words)
    tensors = [tensor for tensor in dict.fromkeys(each.name for each in definition.tensors) if tensor in pairs]
    arrays = Words(None, [pairs.pop(name) for name in tensors])
    attributes = {name: attribute_value(definition, name, text) for name, text in pairs.items()}
    return dict(zip(tensors, arrays.arguments, strict=True)) | attributes, arrays


def attribute_value(definition: Definition, name: str, text: str) -> object:
    """A list is written `1,2` or `[1,2]`."""
    kind = next((each.kind for each in definition.attributes if each.name == name), "string")
    if kind == "string":
        return text
    try:
        return json.loads(f"[{text.strip('[]')}]" if kind.endswith("s") else text)
    except (ValueError, RecursionError):
        advice = "write a number, true or false, or a list such as 1,2"
        raise UsageError(f"`{text}` is no value for the attribute `{name}`", help=advice) from None
