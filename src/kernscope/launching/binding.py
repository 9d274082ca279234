"""Matches a launch's arguments to the kernel's parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kernscope.errors import UsageError
from kernscope.launching.arguments import Output, Structure, Workspace, array_in, tensor_list
from kernscope.launching.arrays import as_array, to_bytes
from kernscope.launching.dtypes import name_of, numpy_dtype
from kernscope.launching.elements import ElementType, described, element_named, number_bytes
from kernscope.launching.request import Request, Role
from kernscope.launching.sharing import Passed, shared_allocations
from kernscope.launching.tiling import Tiling

_BYTE_POINTEES = ("", "uint8_t")
_CONVERTING = "`astype` converts, `view` keeps the bits"


@dataclass(frozen=True)
class Parameter:
    """As the compiler sees it."""

    name: str
    pointer: bool
    type: str
    """The C++ name of its value's type or of what it points to; empty for a struct or `void`."""
    size: int


def check_count(kernel: str, names: Sequence[str], arguments: Sequence[object]) -> None:
    if len(arguments) != len(names):
        wanted = f"{len(names)} argument{('s' if len(names) != 1 else '')} ({', '.join(names)})"
        raise UsageError(
            f"`{kernel}` takes {wanted}, but the launch gives {len(arguments)}",
            help="give the block count first, then one argument for each parameter",
        )


def bind(
    request: Request, parameters: Sequence[Parameter], arguments: Sequence[object], defines: Mapping[str, str]
) -> None:
    for index, (parameter, argument) in enumerate(zip(parameters, arguments, strict=True)):
        request.add(Role.VALUE, index, bytes(parameter.size) if parameter.pointer else _value(parameter, argument))
    memory = _DeviceMemory(request)
    for index, (parameter, argument) in enumerate(zip(parameters, arguments, strict=True)):
        if parameter.pointer:
            _check_dtype(parameter, argument, defines)
            memory.point(index, 0, argument, index, parameter.name)
    memory.place_arrays()


def check_elements(name: str, argument: object, element: ElementType, reason: str) -> None:
    """Raw bytes pass for any type."""
    for item in argument if isinstance(argument, list | tuple) else [argument]:
        array = None if isinstance(item, bytes | bytearray | memoryview) else array_in(item)
        if array is not None and not element.accepts(name_of(array.dtype)):
            dtype = numpy_dtype(element.numpy)
            advice = f"pass its bits as `array.view({dtype})`" if dtype.names else f"pass {dtype} ({_CONVERTING})"
            raise UsageError(
                f"`{name}` is given an array of {name_of(array.dtype)}, but {reason}",
                help=f"{advice}, or build for another dtype",
            )


def _check_dtype(parameter: Parameter, argument: object, defines: Mapping[str, str]) -> None:
    macro = f"DTYPE_{parameter.name.upper()}"
    if parameter.type not in _BYTE_POINTEES and (element := element_named(parameter.type)):
        check_elements(parameter.name, argument, element, f"it points to {parameter.type}")
    elif element := element_named(defines.get(macro, "")):
        check_elements(parameter.name, argument, element, f"{macro} is {defines[macro]}")


def _value(parameter: Parameter, argument: object) -> bytes:
    what = f"parameter `{parameter.name}`"
    if element := element_named(parameter.type):
        return number_bytes(argument, element.numpy, what)
    array = as_array(bytes(argument) if isinstance(argument, Tiling) else argument)
    if array is None:
        advice = "pass `kernel.tiling(...)` or its raw bytes"
        raise UsageError(f"{what} is a struct, but is given {described(argument)}", help=advice)
    data = to_bytes(array).tobytes()
    if len(data) != parameter.size:
        raise UsageError(f"{what} is a struct of {parameter.size} bytes, but is given {len(data)}")
    return data


@dataclass(frozen=True)
class _PointerToArray:
    holder: int
    offset: int
    parameter: int
    role: Role


class _DeviceMemory:
    """Arrays are placed last, when it is known which of them overlap."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._arrays: dict[Passed, _PointerToArray] = {}

    def point(self, holder: int, offset: int, argument: object, parameter: int, name: str) -> None:
        """Make the word at `offset` in the buffer `holder` point to the argument."""
        if argument is None:
            return
        if isinstance(argument, list | tuple | Structure | Workspace | Tiling | bytes | bytearray):
            self._request.link(holder, offset, self._buffer(argument, parameter, name))
            return
        array = array_in(argument)
        if array is None:
            advice = "pass an array, `out(...)`, `inout(...)`, `workspace(...)`, a tiling, a list of arrays or None"
            raise UsageError(f"parameter `{name}` is a pointer, but is given {described(argument)}", help=advice)
        role = _role(argument)
        self._arrays[Passed(array, name, role != Role.INPUT)] = _PointerToArray(holder, offset, parameter, role)

    def place_arrays(self) -> None:
        places: dict[Passed, tuple[int, int]] = {}
        for group in shared_allocations(list(self._arrays)):
            parameter = min(self._arrays[each].parameter for each in group.offsets)
            allocation = self._request.add(Role.SHARED, parameter, group.size)
            places |= {each: (allocation, start) for each, start in group.offsets.items()}
        for each, pointer in self._arrays.items():
            buffer = self._request.add(pointer.role, pointer.parameter, each.array, each.name, places.get(each))
            self._request.link(pointer.holder, pointer.offset, buffer)

    def _buffer(
        self, argument: Sequence[object] | Structure | Workspace | Tiling | bytes, parameter: int, name: str
    ) -> int:
        if isinstance(argument, Workspace):
            return self._request.add(Role.WORKSPACE, parameter, argument.size)
        if isinstance(argument, Tiling):  # the framework rounds tiling data up to whole words
            return self._request.add(Role.DESCRIPTION, parameter, argument.data + bytes(-len(argument.data) % 8))
        if isinstance(argument, bytes | bytearray):
            return self._request.add(Role.DESCRIPTION, parameter, bytes(argument))
        structure = argument if isinstance(argument, Structure) else tensor_list(argument, f"parameter `{name}`")
        holder = self._request.add(Role.DESCRIPTION, parameter, structure.data)
        for index, (offset, target) in enumerate(structure.pointers.items()):
            self.point(holder, offset, target, parameter, f"{name}[{index}]" if len(structure.pointers) > 1 else name)
        return holder


def _role(argument: object) -> Role:
    if not isinstance(argument, Output):
        return Role.INPUT
    if argument.defined:
        return Role.BOTH
    return Role.PARTIAL_OUTPUT if argument.partial else Role.OUTPUT
