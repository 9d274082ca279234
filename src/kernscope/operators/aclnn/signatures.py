"""The text of an operator's headers and functions. The functions only pass their arguments on to device/host/aclnn."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kernscope.hosting.definition import Definition, TensorDefinition, snake_case
from kernscope.hosting.headers import framework_numbers
from kernscope.report import Finding

_SERVICE = "kernscope.operators.aclnn.planner:Planner"
_NUMBERS = {"Int": "int64_t", "Float": "double", "Bool": "bool"}
_ATTRIBUTES = {"ints": "IntArray", "floats": "FloatArray", "bools": "BoolArray"}
_LAST_OF_FIRST = "uint64_t* workspaceSize, aclOpExecutor** executor"
_SECOND = "(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)"
_HAND_WRITTEN = re.compile(r"\baclnnStatus\s+(aclnn\w+?)GetWorkspaceSize\s*\([^;{]*\{")


@dataclass(frozen=True)
class Api:
    """One header, and the source of what it declares."""

    stem: str
    functions: tuple[tuple[str, str], ...]
    """Each one's declaration and body."""

    @property
    def names(self) -> list[str]:
        """Of the header and the functions."""
        return [self.stem, *(declaration.partition("(")[0] for declaration, _ in self.functions)]

    def header(self) -> str:
        declarations = "".join(f'extern "C" {declaration};\n' for declaration, _ in self.functions)
        return f'#pragma once\n\n#include "aclnn/acl_meta.h"\n\n{declarations}'

    def source(self) -> str:
        return "".join(f'extern "C" {declaration} {{\n  {body};\n}}\n' for declaration, body in self.functions)


@dataclass(frozen=True)
class _Parameter:
    name: str
    kind: str
    """One of `Kind` in abi/aclnn.h."""
    changed: bool = False

    def declared(self) -> str:
        handle = f"{'' if self.changed else 'const '}acl{self.kind}*"
        return f"{_NUMBERS.get(self.kind, 'char*' if self.kind == 'String' else handle)} {self._variable}"

    def passed(self) -> str:
        value = f"&{self._variable}" if self.kind in _NUMBERS else self._variable
        return f"{{{_literal(self.name)}, kernscope::aclnn::Kind::{self.kind}, {value}}}"

    @property
    def _variable(self) -> str:
        return re.sub(r"\W", "_", self.name) + "_"  # the name may be a keyword


def generated(definition: Definition, origin: str) -> Iterator[Api]:
    """One for each version that the definition names."""
    versions = {0, *(each.version for each in definition.inputs), *(each.version for each in definition.attributes)}
    for version in sorted(versions):
        name = f"aclnn{definition.type}{f'V{version}' if version else ''}"
        functions = [_first(f"{name}GetWorkspaceSize", _parameters(definition, version, arrays=True), origin)]
        if any(each.value_depend for each in definition.inputs):
            parameters = _parameters(definition, version, arrays=False)
            functions.append(_first(f"{name}TensorGetWorkspaceSize", parameters, origin))
        second = f'return kernscope::aclnn::execute("{name}", workspace, workspaceSize, executor, stream)'
        functions.append((f"aclnnStatus {name}{_SECOND}", second))
        yield Api(f"aclnn_{snake_case(definition.type)}{f'_v{version}' if version else ''}", tuple(functions))


def hand_written(sources: Iterable[Path]) -> Iterator[Api]:
    """Stand-ins for the functions of `op_api`."""
    advice = "call the operator itself, with its tiling and its kernel, through `kernscope.load_operator`"
    for source in sources:
        if names := dict.fromkeys(_HAND_WRITTEN.findall(source.read_text(errors="replace"))):
            reason = f"it is written by hand, in {source.name}, and such `op_api` code is not modelled"
            yield _stopping(source.stem, names, reason, advice)


def unavailable(operator: str, error: Finding) -> Api:
    return _stopping(f"aclnn_{snake_case(operator)}", [f"aclnn{operator}"], error.message, error.help)


def _stopping(stem: str, names: Iterable[str], reason: str, advice: str) -> Api:
    """Functions that take any arguments, stop the run and say why."""
    functions = [
        (f"aclnnStatus {api}{parameters}", f'kernscope::aclnn::stop("{api}", {_literal(reason)}, {_literal(advice)})')
        for name in names
        for api, parameters in ((f"{name}GetWorkspaceSize", "(...)"), (name, _SECOND))
    ]
    return Api(stem, tuple(functions))


def _first(api: str, parameters: list[_Parameter], origin: str) -> tuple[str, str]:
    declared = ", ".join([*(each.declared() for each in parameters), _LAST_OF_FIRST])
    passed = ", ".join(each.passed() for each in parameters)
    arguments = f'"{api}", "{_SERVICE}", {_literal(origin)}, {{{passed}}}, workspaceSize, executor'
    return f"aclnnStatus {api}({declared})", f"return kernscope::aclnn::prepare({arguments})"


def _parameters(definition: Definition, version: int, *, arrays: bool) -> list[_Parameter]:
    """With `arrays`, an input whose values the tiling reads is given on the host."""
    references = {each.name for each in definition.outputs if each.is_reference}
    reshapes = any(each.reports_shape for each in definition.outputs)

    def of_tensor(tensor: TensorDefinition) -> _Parameter:
        if tensor.form in ("scalar", "scalars"):
            return _Parameter(tensor.name, "Scalar" if tensor.form == "scalar" else "ScalarList")
        if tensor.value_depend and arrays:
            numbers, first = framework_numbers(), definition.combinations[0][definition.tensors.index(tensor)].type
            kinds = {numbers["DT_FLOAT"]: "FloatArray", numbers["DT_BOOL"]: "BoolArray"}
            return _Parameter(tensor.name, kinds.get(first, "IntArray"))
        changed = tensor.name in references or (reshapes and not tensor.dynamic)
        return _Parameter(tensor.name, "TensorList" if tensor.dynamic else "Tensor", changed)

    attributes = [each for each in definition.attributes if each.version <= version]
    return [
        *(of_tensor(each) for each in definition.inputs if each.version <= version),
        *(_Parameter(f"{each.name}.attribute", _ATTRIBUTES.get(each.kind, each.kind.title())) for each in attributes),
        *(of_tensor(each) for each in definition.outputs if not each.is_reference),
    ]


def _literal(text: str) -> str:
    escaped = re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], text.encode(errors="surrogateescape"))
    return f'"{escaped.decode()}"'
