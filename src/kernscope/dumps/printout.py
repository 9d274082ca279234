"""What a board of one CANN version makes of a launch's records: what fits, its text, and its binary form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kernscope.dumps import binary_writer, layouts
from kernscope.dumps.layouts import RecordType
from kernscope.dumps.model import Tensor
from kernscope.dumps.printf import pack_arguments, render, unsupported_conversion
from kernscope.dumps.records import Assertion, CoreRecords, Printf, Record, Timestamp
from kernscope.dumps.text_writer import tensor_text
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
    chunks: list[bytes] = field(default_factory=list)
    kept: list[Tensor | Printf | Timestamp] = field(default_factory=list)
    overflowed: bool = False

    @property
    def slot(self) -> int:
        return self.block + layouts.FIRST_CUBE_SLOT * (self.core == "AIC")


class Printout:
    """One launch's output. `space` is each core's slot or ring in bytes, by default that of the version.

    A ring is taken to be drained before it fills, so it loses only the records that are larger than itself.
    """

    def __init__(
        self,
        cores: Sequence[CoreRecords],
        *,
        block_dim: int,
        kernel: str = "",
        cann: str = layouts.CURRENT_CANN,
        mixed: bool = False,
        space: int | None = None,
    ) -> None:
        self.form = layouts.form_of(cann)
        self.dropped: list[Dropped] = []
        self.misprinted: list[Misprinted] = []
        self._block_dim, self._kernel, self._cann, self._mixed = block_dim, kernel, cann, mixed
        self._space = space or (layouts.FIFO_SIZE if self.form.fifo else layouts.SLOT_SIZE)
        if self._space < _SMALLEST_SPACE:
            raise UsageError(f"a core's dump space is at least {_SMALLEST_SPACE} bytes, not {space}")
        self._total = max(block_dim, len(cores))
        buffers = (self._fill(core) for core in cores if core.records)
        self._buffers = sorted(buffers, key=lambda buffer: (buffer.core == "AIC", buffer.block))

    def text(self) -> str:
        """What the host prints, core by core."""
        return "".join(piece for buffer in self._buffers for piece in self._pieces(buffer))

    def files(self) -> dict[str, bytes]:
        """The binary form by file name: a file for each core, or one workspace up to its last used slot."""
        if self.form.fifo:
            return {
                layouts.FIFO_FILE.format(core=buffer.core.lower(), number=buffer.block): binary_writer.encode_fifo(
                    buffer.core, buffer.block, self._total, b"".join(buffer.chunks), self._space
                )
                for buffer in self._buffers
            }
        if any(buffer.core == "AIV" and buffer.block >= layouts.FIRST_CUBE_SLOT for buffer in self._buffers):
            raise UnsupportedError(f"a workspace dump has slots for only {layouts.FIRST_CUBE_SLOT} vector blocks")
        slots = {
            buffer.slot: binary_writer.encode_slot(
                buffer.slot, self._total, b"".join(buffer.chunks), self._space, buffer.overflowed
            )
            for buffer in self._buffers
        }
        if not slots:
            return {}
        unused = bytes(self._space)
        return {"workspace.bin": b"".join(slots.get(n, unused) for n in range(max(self._total, max(slots) + 1)))}

    def _fill(self, core: CoreRecords) -> _Buffer:
        fifo = self.form.fifo
        overhead = layouts.FIFO_OVERHEAD if fifo else layouts.SLOT_HEADER.size
        buffer = _Buffer(core.core, core.block, self._space - overhead)
        if not fifo and not self.form.legacy:
            buffer.chunks.append(binary_writer.encode_meta(core.core, self._block_dim, self._mixed))
            buffer.room -= len(buffer.chunks[0])
        for record in core.records:
            if isinstance(record, Tensor) and not record.values.size:
                continue
            stored, data = self._encode(record, core)
            if len(data) > buffer.room:
                self.dropped.append(Dropped(core.core, core.block, record, len(data), buffer.room))
                buffer.overflowed = True
                continue
            buffer.chunks.append(data)
            buffer.kept.append(stored)
            buffer.room -= 0 if fifo else len(data)
            if isinstance(stored, Printf) and (conversion := unsupported_conversion(stored.format, fifo)):
                self.misprinted.append(Misprinted(core.core, core.block, record, conversion, self._render(stored)))
        return buffer

    def _encode(self, record: Record, core: CoreRecords) -> tuple[Tensor | Printf | Timestamp, bytes]:
        fifo = self.form.fifo
        if isinstance(record, Tensor):
            return record, binary_writer.encode_tensor(record, core.block, fifo)
        if isinstance(record, Timestamp):
            stamp = record if fifo else replace(record, entry=None)
            return stamp, binary_writer.encode_timestamp(stamp, core.block, fifo)
        call = self._assertion_call(record) if isinstance(record, Assertion) else record
        if fifo:
            call = Printf(f"[{core.core} Block %u/%u] {call.format}", (core.block, self._block_dim, *call.arguments))
        kind = RecordType.ASSERT if isinstance(record, Assertion) else RecordType.PRINTF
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
