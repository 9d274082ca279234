"""What a source declares for the vendor's build: KERNSCOPE_DECLARE leaves it in the preprocessed text."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from kernscope.errors import UnsupportedError
from kernscope.toolchain.layout import is_ours
from kernscope.toolchain.rewrite.tokens import Source

_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.floordiv,
    ast.LShift: lambda value, bits: value << min(bits, 64),
    ast.BitOr: operator.or_,
}
_CONSTANT = re.compile(r"\b(?:constexpr|const)\b[\w\s:]*?\b(\w+)\s*=\s*([^;{}]+);")
_COMPARED_KEY = re.compile(r"(?:\(0UL == \(|TILING_KEY_VAR\s*==|TILING_KEY_IS\s*\()[\s(]*(0x[\da-fA-F]+|\d+)")
_DEEPEST = 32


class Declarations:
    def __init__(self, preprocessed: str) -> None:
        self._text = preprocessed

    def texts(self, topic: str) -> list[str]:
        return [text.strip() for text in re.findall(rf"^ *#pragma kernscope {topic}\b(.*)", self._text, re.MULTILINE)]

    def values(self, topic: str) -> list[Any]:
        """Each declaration as nested lists of strings and integers."""
        return [self._evaluated(text, 0) for text in self.texts(topic)]

    def _evaluated(self, expression: str, depth: int) -> Any:
        plain = re.sub(r"\b(0[xX][\da-fA-F]+|\d+)[uUlL]+\b", r"\1", expression)
        plain = re.sub(r"\bstatic_cast\s*<[^>]*>|\b\w+::", "", re.sub(r",(\s*,)+", ",", plain))
        # The vendor's build takes two items with nothing between them, or a semicolon.
        plain = re.sub(r'(?<=[)\]])[\s;]*(?=\[|\(")', ", ", plain)
        try:
            return self._value(ast.parse(plain.strip(), mode="eval").body, depth)
        except (SyntaxError, ValueError, TypeError, ZeroDivisionError):
            advice = "write these values as numbers or macros"
            raise UnsupportedError(
                f"`{expression[:200]}` cannot be read as a tiling key's values", help=advice
            ) from None

    def _value(self, node: ast.expr, depth: int) -> Any:
        match node:
            case ast.Constant(value=int() | str() as value):
                return value
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return [self._value(item, depth) for item in items]
            case ast.Name(id="true" | "false" as word):
                return int(word == "true")
            case ast.Name(id=name) if depth < _DEEPEST and name in (constants := dict(_CONSTANT.findall(self._text))):
                return self._evaluated(" ".join(constants[name].split()), depth + 1)
            case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
                return _OPERATORS[type(sign)](int(self._value(left, depth)), int(self._value(right, depth)))
        raise ValueError(node)


def compared_keys(preprocessed: str, files: Iterable[Path]) -> Iterator[int]:
    """The keys that a source compares a constant tiling key with: in its code, and as numbers in its directives."""
    sources = [file.read_text(errors="replace") for file in files if not is_ours(str(file)) and file.is_file()]
    for text in [preprocessed, *sources]:
        for number in _COMPARED_KEY.findall(text):
            yield int(number, 0) if number.startswith("0x") else int(number)


def has_default_branch(preprocessed: str) -> bool:
    """Whether a chain of `if (TILING_KEY_IS(...))` ends in a plain `else`, which then takes any key."""
    source = Source(preprocessed)
    for keyword in source.find("if"):
        closer = source.partner(keyword + 1)
        if "tiling_key_is" in source.words(keyword, closer):
            end = source.partner(closer + 1) if source[closer + 1] == "{" else source.scan(closer + 1, ";") or closer
            if source[end + 1] == "else" and source[end + 2] != "if":
                return True
    return False
