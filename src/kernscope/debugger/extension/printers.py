"""How `print` shows tensors, registers, masks, queues, buffers and the number types."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import gdb

from kernscope.formatting.values import decoded, shown

from . import machine
from .registers import MASK, mask_text
from .tensors import NUMBER, Tensor, class_of, dtype_of, is_tensor, tensor_of

_PIECE = 256


class _Text:
    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


class _Elements(_Text):
    def __init__(self, tensor: Tensor) -> None:
        super().__init__(str(tensor))
        self._tensor = tensor

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        tensor = self._tensor
        for first in range(0, tensor.count, _PIECE):
            for index, value in enumerate(tensor.values(first, min(_PIECE, tensor.count - first)), first):
                yield f"[{index}]", _child(shown(value, tensor.dtype))


class _Buffers(_Text):
    def __init__(self, queue: gdb.Value) -> None:
        slots = list(machine.items(machine.focused().state["slots"]["slots_"]))
        own = slots[int(queue["first_slot"]) - 1 :][: int(queue["buffers"])]
        self._states = [(_span(slot["buffer"]), _state(slot)) for slot in own]
        super().__init__(f"queue of {len(own)} buffer{('s' if len(own) != 1 else '')}, {int(queue['queued'])} queued")

    def children(self) -> Iterator[tuple[str, gdb.Value]]:
        return ((span, _child(state)) for span, state in self._states)


def printer_for(value: gdb.Value) -> _Text | None:
    if value.type.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
    spelled = str(value.type.strip_typedefs().unqualified())
    if str(value.type).startswith("volatile char ["):
        return _Text(value.string(errors="replace"))
    if spelled in ("uint8_t *", "unsigned char *") and not value.is_optimized_out:
        with contextlib.suppress(gdb.GdbError):  # GM_ADDR is no string
            return _Text(f"{machine.allocation_at(int(value)).space} {int(value):#x}")
    name = class_of(value)
    if not name.startswith(("AscendC::", "pto::", "kernscope::numbers::", "kernscope::reg::")):
        return None
    try:
        if is_tensor(value):
            tensor = tensor_of(value)
            tensor.values(max(tensor.count - 1, 0), min(tensor.count, 1))  # fails now, if it is out of bounds
            return _Elements(tensor)
        if name == MASK:
            return _Text(mask_text(value))
        if name.startswith(("AscendC::TQue<", "AscendC::TQueBind<")):
            return _Buffers(value["queue"])
        if name.startswith("AscendC::TBuf<"):
            return _Text(f"buffer in {_span(value['buffer'])}")
    except (gdb.GdbError, gdb.MemoryError, IndexError) as error:  # a variable before its constructor holds anything
        return _Text(f"<{error}>")
    if NUMBER.match(name):
        dtype = dtype_of(value.type)
        if dtype.startswith("complex"):
            return None  # its two members say it all
        return _Text(shown(decoded(int(value["bits"]).to_bytes(value.type.sizeof, "little"), dtype)[0], dtype))
    return None


def _child(text: str) -> gdb.Value:
    """An editor would show a plain string as an array of letters, so the text gets a type that `printer_for` knows."""
    data = text.encode(errors="replace") + b"\0"
    return gdb.Value(data, gdb.lookup_type("char").volatile().array(len(data) - 1))


def _span(place: gdb.Value) -> str:
    return f"{machine.SPACES[int(place['space'])]} {int(place['begin']):#x}..{int(place['end']):#x}"


def _state(slot: gdb.Value) -> str:
    state = machine.enum_name(slot["state"]).lower()
    return state if state in ("free", "retired") else f"{state} (from {machine.call_at(slot['taken_at'])})"
