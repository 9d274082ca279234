"""Places what the compiler and the launch place, for each kernel by itself.

Objects are packed from address 0. On the 950 the dynamic area follows them, allocators start there, and a kernel with
threads must leave the end of UB to their cache.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from kernscope.chips import Chip
from kernscope.footprint.ranges import Interval, Mark, Role

DYNAMIC_SIZE = "the launch's size of dynamic UB"


@dataclass(frozen=True)
class Packing:
    chip: Chip
    dynamic_ub: int | None
    all_threads: bool
    """Whether the kernels are known to be all threads."""
    maybe_threads: bool

    def placed(self, marks: Iterable[Mark], kernels: Collection[str]) -> set[Mark]:
        """A mark in a function of its own may be any kernel's."""
        ordered = sorted(set(marks), key=lambda mark: (mark.file, mark.line, mark.key))
        return {
            placed
            for kernel in kernels or [""]
            for placed in self._of_kernel([mark for mark in ordered if mark.kernel in (kernel, "")], kernel)
        }

    def _of_kernel(self, marks: list[Mark], kernel: str) -> Iterator[Mark]:
        objects, ends = _packed(mark for mark in marks if mark.role == Role.OBJECT)
        others = [mark for mark in marks if mark.role not in (Role.OBJECT, Role.THREADS)]
        if not self.chip.thread_cache:
            yield from objects + others
            return
        starts = [mark for mark in marks if mark.role == Role.THREADS]
        has_threads = self.all_threads or any(mark.kernel == kernel for mark in starts)
        capacity = self.chip.buffers["UB"].capacity
        room = capacity - self.chip.thread_cache if starts or self.all_threads or self.maybe_threads else 0
        area = Mark("", 0, "UB", None, None, None, DYNAMIC_SIZE, Role.DYNAMIC_AREA)
        unnamed = all(mark.role != Role.DYNAMIC_AREA for mark in others)
        if unnamed and self.dynamic_ub and ends["UB"] + self.dynamic_ub > (room or capacity):
            others.append(area)
        for mark in objects + [self._after_objects(mark, ends["UB"]) for mark in others]:
            own_room = room if mark.space == "UB" and not _is_in_pool(mark) else 0
            if own_room and mark.role == Role.CARVED and self.dynamic_ub:
                own_room = min(room, ends["UB"] + _whole_blocks(self.dynamic_ub))
            is_reserved = mark.role in (Role.OBJECT, Role.DYNAMIC_AREA)  # whichever way the kernel then goes
            certain = self.all_threads or (has_threads and is_reserved)
            yield replace(mark, kernel=kernel, room=own_room, room_is_certain=certain)

    def _after_objects(self, mark: Mark, objects: int) -> Mark:
        if mark.role == Role.DYNAMIC_AREA and self.dynamic_ub is None:
            return replace(mark, end=None, depends_on=DYNAMIC_SIZE)
        if mark.role == Role.DYNAMIC_AREA and self.dynamic_ub is not None:
            size = Interval(_whole_blocks(self.dynamic_ub), _whole_blocks(self.dynamic_ub))
            return replace(mark, end=size.moved(objects), size=size)
        if mark.role != Role.CARVED or mark.space != "UB":
            return mark
        limit = mark.limit.moved(objects) if mark.limit and _is_in_pool(mark) else mark.limit
        return replace(mark, end=mark.end and mark.end.moved(objects), limit=limit, shift=objects)


def _packed(objects: Iterable[Mark]) -> tuple[list[Mark], dict[str, int]]:
    """Also where they end in each memory."""
    placed: dict[tuple[str, str, int], Mark] = {}
    ends: dict[str, int] = defaultdict(int)
    for mark in objects:
        if mark.end and mark.size and (identity := (mark.key, mark.file, mark.line)) not in placed:
            alignment = mark.end.high - mark.size.high
            ends[mark.space] += -ends[mark.space] % alignment + mark.size.high
            placed[identity] = replace(mark, end=Interval(ends[mark.space], ends[mark.space]))
        elif not (mark.end and mark.size):
            placed[mark.key, mark.file, mark.line] = mark
    return list(placed.values()), ends


def _is_in_pool(mark: Mark) -> bool:
    return mark.limit is not None and mark.limit.low > 0


def _whole_blocks(size: int) -> int:
    return size + -size % 32
