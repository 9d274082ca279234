"""What a board of one CANN version makes of a launch's records: what fits, its text, and its binary form."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from kernscope.dumps import binary_writer, layouts
from kernscope.dumps.layouts import RecordType
from kernscope.dumps.model import Tensor
from kernscope.dumps.printf import pack_arguments, render, unsupported_conversion
from kernscope.dumps.records import Assertion, CoreRecords, Printf, Record, Timestamp
from kernscope.errors import UnsupportedError, UsageError

_SMALLEST_SPACE = 1024


@dataclass(frozen=True)
class Dropped:
    """A record that a board loses: it needs `size` bytes where `room` are free."""

    core: str
    block: int
    record: Record
    size: int
    room: int


@dataclass(frozen=True)
class Misprinted:
    """A call with a `conversion` that a board does not know, and the `text` that it prints instead."""

    core: str
    block: int
    record: Record
    conversion: str
    text: str


@dataclass
class _Buffer:
    core: str
    block: int
    room: int
    slot: int
    chunks: list[bytes] = field(default_factory=list)
    thread_chunks: list[bytes] = field(default_factory=list)
    """These go to one ring for all cores."""
    kept: list[Tensor | Printf | Timestamp] = field(default_factory=list)
    overflowed: bool = False


class Printout:
    """One launch's output. `space` is each core's slot or ring in bytes, by default that of the version.

    A ring is taken to be drained before it fills, so it loses only the records that are larger than itself.
    """

    def __init__(
        self,
        cores: Sequence[CoreRecords] = (),
        *,
        block_dim: int,
        core_count: int = 0,
        vectors_per_block: int = 1,
        kernel: str = "",
        cann: str = layouts.CURRENT_CANN,
        mixed: bool = False,
        space: int | None = None,
        on_950: bool = False,
    ) -> None:
        self._first_cube_slot = layouts.FIRST_CUBE_SLOT_950 if on_950 else layouts.FIRST_CUBE_SLOT
        self.slot_count = layouts.SLOT_COUNT_950 if on_950 else layouts.SLOT_COUNT
        self.form = layouts.form_of(cann)
        self.dropped: list[Dropped] = []
        self.misprinted: list[Misprinted] = []
        self._block_dim, self._kernel, self._cann, self._mixed = block_dim, kernel, cann, mixed
        self._space = space or (layouts.FIFO_SIZE if self.form.fifo else layouts.SLOT_SIZE)
        if self._space < _SMALLEST_SPACE:
            raise UsageError(f"a core's dump space is at least {_SMALLEST_SPACE} bytes, not {space}")
        self._total = max(block_dim, core_count, len(cores))
        self._count_of = {"AIC": block_dim, "AIV": block_dim * vectors_per_block}
        self._by_core: dict[tuple[str, int], _Buffer] = {}
        self.held = 0
        """The bytes of the records that have been kept since the last drain."""
        for core in cores:
            for record in core.records:
                self.add(core.core, core.block, record)

    def add(self, core: str, block: int, record: Record, *, plain: bool = False, thread: Sequence[int] = ()) -> None:
        """One more call, which is kept only if it fits. A vector function's is `plain`: it does not name its block.

        `thread` holds the indices of the block and of the thread, if one made the call.
        """
        fifo = self.form.fifo
        buffer = self._by_core.get((core, block)) or self._new_buffer(core, block)
        if isinstance(record, Tensor):
            if not record.values.size:
                return
            if (size := binary_writer.tensor_size(record, fifo)) > buffer.room:
                self._drop(buffer, record, size)
                return
        stored, data = self._encode(record, buffer, plain, thread)
        if len(data) > buffer.room:
            self._drop(buffer, record, len(data))
            return
        (buffer.thread_chunks if thread and fifo else buffer.chunks).append(data)
        buffer.kept.append(stored)
        buffer.room -= 0 if fifo else len(data)
        self.held += len(data)
        if isinstance(stored, Printf) and (conversion := unsupported_conversion(stored.format, fifo)):
            self.misprinted.append(Misprinted(core, block, record, conversion, self._render(stored)))

    def drained(self, keep: Iterable[tuple[str, int]] = ()) -> Self:
        """Move the records so far into a printout of their own, but for the cores and blocks in `keep`."""
        taken = copy.copy(self)
        self._by_core = {key: taken._by_core.pop(key) for key in keep if key in taken._by_core}
        self.held = 0
        return taken

    def pieces(self) -> Iterator[str]:
        """What the host prints, core by core."""
        return (piece for buffer in self._buffers for piece in self._pieces(buffer))

    def text(self) -> str:
        return "".join(self.pieces())

    def files(self) -> dict[str, bytes]:
        """The binary form by file name: a file for each core, or one workspace up to its last used slot."""
        if self.form.fifo:
            return dict(self._rings())
        if any(buffer.core == "AIV" and buffer.block >= self._first_cube_slot for buffer in self._buffers):
            raise UnsupportedError(f"a workspace dump has slots for only {self._first_cube_slot} vector blocks")
        slots = {
            buffer.slot: binary_writer.encode_slot(
                buffer.slot, self._total, b"".join(buffer.chunks), self._space, buffer.overflowed
            )
            for buffer in self._buffers
        }
        if not slots:
            return {}
        unused = bytes(self._space)
        count = max(self._total, max(slots) + 1)
        if self._first_cube_slot != layouts.FIRST_CUBE_SLOT and count > layouts.FIRST_CUBE_SLOT:
            count = self.slot_count  # a reader tells the chip by it
        return {"workspace.bin": b"".join(slots.get(number, unused) for number in range(count))}

    def _rings(self) -> Iterator[tuple[str, bytes]]:
        rings = [
            (buffer.core, buffer.block, buffer.chunks, self._space)
            for buffer in self._buffers
            if buffer.chunks or not buffer.thread_chunks
        ]
        if of_threads := [chunk for buffer in self._buffers for chunk in buffer.thread_chunks]:
            rings.append(("SIMT", 0, of_threads, layouts.FIFO_SIMT_SIZE))
        for core, number, chunks, size in rings:
            name = layouts.FIFO_FILE.format(core=core.lower(), number=number)
            yield name, binary_writer.encode_fifo(core, number, self._total, b"".join(chunks), size)

    @property
    def _buffers(self) -> list[_Buffer]:
        return sorted(self._by_core.values(), key=lambda buffer: (buffer.core == "AIC", buffer.block))

    def _new_buffer(self, core: str, block: int) -> _Buffer:
        overhead = layouts.FIFO_OVERHEAD if self.form.fifo else layouts.SLOT_HEADER.size
        slot = block + self._first_cube_slot * (core == "AIC")
        buffer = self._by_core[core, block] = _Buffer(core, block, self._space - overhead, slot)
        if not self.form.fifo and not self.form.legacy:
            buffer.chunks.append(binary_writer.encode_meta(core, self._block_dim, self._mixed))
            buffer.room -= len(buffer.chunks[0])
        return buffer

    def _drop(self, buffer: _Buffer, record: Record, size: int) -> None:
        self.dropped.append(Dropped(buffer.core, buffer.block, record, size, buffer.room))
        buffer.overflowed = True

    def _encode(
        self, record: Record, core: _Buffer, plain: bool, thread: Sequence[int]
    ) -> tuple[Tensor | Printf | Timestamp, bytes]:
        fifo = self.form.fifo
        if isinstance(record, Tensor):
            return record, binary_writer.encode_tensor(record, core.block, fifo)
        if isinstance(record, Timestamp):
            stamp = record if fifo else replace(record, entry=None)
            return stamp, binary_writer.encode_timestamp(stamp, core.block, fifo)
        call = self._assertion_call(record) if isinstance(record, Assertion) else record
        if fifo and not plain:
            call = Printf(
                f"[{core.core} Block %u/%u] {call.format}", (core.block, self._count_of[core.core], *call.arguments)
            )
        kind = RecordType.ASSERT if isinstance(record, Assertion) else RecordType.PRINTF
        if thread and fifo:
            return call, binary_writer.encode_thread_printf(call, kind, thread)
        return call, binary_writer.encode_printf(call, kind, core.block, fifo)

    def _assertion_call(self, failed: Assertion) -> Printf:
        if failed.message is None and self.form.fifo:
            arguments = (failed.file, failed.line, failed.function, failed.expression)
            return Printf("[ASSERT] %s:%u: %s: Assertion `%s' failed.\n", arguments)
        message = failed.message or Printf("")
        stamp = Printf("") if self.form.fifo else Printf("[CANN_VERSION : %s][TimeStamp : %u] ", (self._cann, 0))
        ending = "" if message.format.endswith("\n") else "\n"
        return Printf(
            f"[ASSERT] {stamp.format}%s:%u: Assertion `%s' {message.format}{ending}",
            (*stamp.arguments, failed.file, failed.line, failed.expression, *message.arguments),
        )

    def _render(self, call: Printf) -> str:
        return render(pack_arguments(call.format, call.arguments), self.form.fifo)

    def _pieces(self, buffer: _Buffer) -> Iterator[str]:
        if not self.form.fifo:
            yield self._head(buffer)
        for record in buffer.kept:
            if isinstance(record, Tensor):
                from kernscope.dumps.text_writer import tensor_text  # loads NumPy

                yield tensor_text(record, buffer.core, buffer.block, self.form)
            else:
                yield self._render(record) if isinstance(record, Printf) else str(record)

    def _head(self, buffer: _Buffer) -> str:
        space = f"total_block_num={self._total}, block_remain_len={buffer.room}, block_initial_space={self._space}"
        magic = f"magic={layouts.WORKSPACE_MAGIC:x}\n"
        if self.form.legacy:
            return f"DumpHead: block_id={buffer.slot}, {space}, {magic}"
        warning = f"{layouts.OVERFLOW_MESSAGE}, printing information may be incomplete!\n" * buffer.overflowed
        return (
            f"opType={self._kernel}, {warning}DumpHead: {buffer.core}-{buffer.block}, "
            f"CoreType={'MIX' if self._mixed else buffer.core}, block dim={self._block_dim}, {space}, "
            f"rsv={layouts.OVERFLOWED * buffer.overflowed}, {magic}"
        )
