"""Reading the workspace and FIFO forms. Tensors are views of the file's bytes, so no stated length allocates."""

import re
import struct
from collections.abc import Iterator

import numpy as np

from kernscope.dumps import layouts
from kernscope.dumps.elements import BY_CODE
from kernscope.dumps.layouts import RecordType
from kernscope.dumps.model import Dump, Message, Tensor, block_name, remark, remark_overflow
from kernscope.dumps.printf import render
from kernscope.dumps.records import Timestamp
from kernscope.errors import InputError
from kernscope.report import Location

_SLOT_MAGIC = layouts.WORKSPACE_MAGIC.to_bytes(4, "little")
_FIFO_MAGIC = layouts.FIFO_MAGIC.to_bytes(2, "little")
_SLOT_CORES = {code: core for core, code in layouts.SLOT_CORE_TYPES.items()}
_BOOKKEEPING = {RecordType.META, RecordType.WRITE_CURSOR, RecordType.READ_CURSOR, RecordType.SKIP, RecordType.WAIT}
_NOT_ZERO = re.compile(rb"[^\0]")


def is_binary_dump(data: bytes) -> bool:
    return _is_fifo(data) or _first_slot(data) is not None


def read_binary(data: bytes, file: str, dump: Dump) -> None:
    if _is_fifo(data):
        _FifoReader(data, file, dump).read()
    else:
        _WorkspaceReader(data, file, dump).read()


def _is_fifo(data: bytes) -> bool:
    """Two bytes of magic also occur in text and in raw values, so the core type after them has to fit too."""
    kind = data[layouts.MAGIC_OFFSET + 2 : layouts.MAGIC_OFFSET + 4]
    return data.startswith(_FIFO_MAGIC, layouts.MAGIC_OFFSET) and int.from_bytes(kind, "little") < 256


def _first_slot(data: bytes) -> int | None:
    """Unused slots may come first; a used one starts at a multiple of the size that it states."""
    for match in re.finditer(re.escape(_SLOT_MAGIC), data):
        start = match.start() - layouts.MAGIC_OFFSET
        size = int.from_bytes(data[start : start + 4], "little")
        if start == 0 or (start > 0 and size >= layouts.SLOT_HEADER.size and start % size == 0):
            return start
    return None


class _Reader:
    """The records that both forms share; a subclass reads its form's headers."""

    def __init__(self, data: bytes, file: str, dump: Dump) -> None:
        self.data, self.file, self.dump = data, file, dump
        self.view = memoryview(data)
        self.core: str | None = None
        self.shape: tuple[int, ...] = ()

    def read_record(self, kind: int, body: memoryview) -> bool:
        """Return whether the type is known. A malformed record raises ValueError or struct.error."""
        raise NotImplementedError

    def fail(self, problem: str, offset: int, detail: str) -> None:
        remark(
            self.dump, InputError.kind, f"{self.file} is {problem}", Location(self.file, 0, f"byte {offset}: {detail}")
        )

    def warn(self, message: str, label: str) -> None:
        remark(self.dump, "dump-partial", message, Location(self.file, 0, label))

    def read_records(self, start: int, end: int) -> None:
        self.shape = ()
        for offset, kind, body in self._records(start, end):
            try:
                if kind == RecordType.SHAPE:
                    rank, *extents = layouts.SHAPE.unpack_from(body)
                    self.shape = _shape(rank, extents)
                elif not self.read_record(kind, body) and kind not in _BOOKKEEPING:
                    self.warn("records of an unknown type were skipped", f"byte {offset}: type {kind:#x}")
            except (ValueError, struct.error) as error:
                reason = error if isinstance(error, ValueError) else "it is shorter than its own header"
                self.fail("damaged", offset, f"a record was skipped, because {reason}")

    def _records(self, offset: int, end: int) -> Iterator[tuple[int, int, memoryview]]:
        limit = min(end, len(self.data))
        while offset < end:
            start = offset + layouts.RECORD.size
            kind, length = layouts.RECORD.unpack_from(self.data, offset) if start <= limit else (-1, 0)
            if start + length > limit:
                problem = "cut short" if limit == len(self.data) else "damaged"
                self.fail(problem, offset, f"reading stopped at a record that runs past byte {limit}")
                return
            if not kind and not length:
                if _NOT_ZERO.search(self.data, offset, limit) or isinstance(self, _WorkspaceReader):
                    self.fail("damaged", offset, "reading stopped at zeros where a record should start")
                return
            yield offset, kind, self.view[start : start + length]
            offset = start + length

    def add_tensor(self, fields: list[int], block: int, data: memoryview, size: int) -> None:
        address, code, desc, place = fields
        if size > len(data):
            raise ValueError(f"it states {size} bytes of values and holds {len(data)}")
        if element := BY_CODE.get(code):
            values, dtype = element.decode(data[:size]), element.name
        else:
            values, dtype = np.frombuffer(data[:size], np.uint8), f"unknown{code}"
            self.warn("tensors of an unknown type are given as their bytes", f"desc {desc} has type code {code}")
        position = layouts.POSITIONS[place] if place < len(layouts.POSITIONS) else str(place)
        tensor = Tensor(values, dtype, desc, position, address, self.shape, None, block, self.core, file=self.file)
        self.dump.tensors.append(tensor)
        self.shape = ()

    def add_message(self, block: int, text: str) -> None:
        self.dump.messages.append(Message(block, self.core, text))


class _WorkspaceReader(_Reader):
    block = 0

    def read(self) -> None:
        offset, size, slots, blocks = _first_slot(self.data) or 0, 0, 0, 0
        while offset < len(self.data):
            if self.data.startswith(_SLOT_MAGIC, offset + layouts.MAGIC_OFFSET):
                if offset + layouts.SLOT_HEADER.size > len(self.data):
                    return self.fail("cut short", offset, "the file ends inside a slot's header")
                stated, number, count, left, _, state, _ = layouts.SLOT_HEADER.unpack_from(self.data, offset)
                if left + layouts.SLOT_HEADER.size > stated:
                    self.fail("damaged", offset, f"a slot of {stated} bytes states that {left} are left")
                    if not size:
                        return None
                else:
                    if not size:
                        slots, blocks = len(self.data) // stated, count
                    size = stated
                    self._read_slot(offset, offset + size - left, number, slots)
                    if state == layouts.OVERFLOWED:
                        remark_overflow(self.dump, Location(self.file, 0, block_name(self.core, self.block)))
            offset += size
        if offset > len(self.data):
            self.fail("cut short", len(self.data), f"the file ends inside a slot of {size} bytes")
        elif slots < min(blocks, layouts.SLOT_COUNT):
            self.fail("cut short", len(self.data), f"the file ends after {slots} of {blocks} blocks")
        return None

    def _read_slot(self, offset: int, end: int, number: int, slots: int) -> None:
        start = offset + layouts.SLOT_HEADER.size
        first_cube = layouts.FIRST_CUBE_SLOT_950 if slots > layouts.SLOT_COUNT else layouts.FIRST_CUBE_SLOT
        self.core = "AIC" if number >= first_cube else "AIV"
        meta = self.data[start : min(end, start + layouts.RECORD.size + layouts.SLOT_META.size)]
        if len(meta) == layouts.RECORD.size + layouts.SLOT_META.size and meta[0] == RecordType.META:
            self.core = _SLOT_CORES.get(layouts.SLOT_META.unpack_from(meta, layouts.RECORD.size)[1], self.core)
        self.block = number - first_cube if self.core == "AIC" and number >= first_cube else number
        self.read_records(start, end)

    def read_record(self, kind: int, body: memoryview) -> bool:
        if kind == RecordType.TENSOR:
            *fields, count = layouts.SLOT_TENSOR.unpack_from(body)
            data, element = body[layouts.SLOT_TENSOR.size :], BY_CODE.get(fields[1])
            self.add_tensor(fields, self.block, data, count * element.size if count and element else len(data))
        elif kind in (RecordType.PRINTF, RecordType.ASSERT):
            self.add_message(self.block, render(bytes(body), fifo=False))
        elif kind == RecordType.TIMESTAMP:
            desc, cycle, pc = layouts.SLOT_TIMESTAMP.unpack_from(body)
            self.add_message(self.block, str(Timestamp(desc, cycle, pc, None)))
        else:
            return False
        return True


class _FifoReader(_Reader):
    def read(self) -> None:
        if len(self.data) < layouts.FIFO_HEADER.size:
            self.fail("cut short", len(self.data), "the file ends inside its header")
            return
        *_, kind, _ = layouts.FIFO_HEADER.unpack_from(self.data)
        self.core = layouts.FIFO_CORE_TYPES[kind] if kind < len(layouts.FIFO_CORE_TYPES) else None
        self.read_records(layouts.FIFO_HEADER.size, len(self.data))

    def read_record(self, kind: int, body: memoryview) -> bool:
        if kind == RecordType.TENSOR:
            address, code, desc, place, block, rank, *extents, size = layouts.FIFO_TENSOR.unpack_from(body)
            self.shape = _shape(rank, extents) or self.shape
            self.add_tensor([address, code, desc, place], block, body[layouts.FIFO_TENSOR.size :], size)
        elif kind in (RecordType.PRINTF, RecordType.ASSERT, RecordType.SIMT_PRINTF, RecordType.SIMT_ASSERT):
            head = layouts.FIFO_PRINTF if kind in (RecordType.PRINTF, RecordType.ASSERT) else layouts.FIFO_SIMT_PRINTF
            self.add_message(head.unpack_from(body)[0], render(bytes(body[head.size :]), fifo=True))
        elif kind == RecordType.TIMESTAMP:
            desc, block, cycle, pc, entry = layouts.FIFO_TIMESTAMP.unpack_from(body)
            self.add_message(block, str(Timestamp(desc, cycle, pc, entry)))
        else:
            return False
        return True


def _shape(rank: int, extents: list[int]) -> tuple[int, ...]:
    if rank > layouts.MAX_RANK:
        raise ValueError(f"it states a shape of {rank} dimensions")
    return tuple(extents[:rank])
