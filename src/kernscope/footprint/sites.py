"""A site is a line that binds one memory. The optimiser may have made many copies of it, or none."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from kernscope.chips import Chip
from kernscope.footprint.ranges import Interval, Mark, Role
from kernscope.footprint.witness import Witness

Form = Literal["constant", "bounded", "unbounded", "dead"]
# A device keeps 32 bits of an address, so what lies in the upper half of them is a negative one.
_WRAP = 1 << 32


@dataclass(frozen=True)
class Reach:
    base: int
    end: int
    inputs: str = ""
    room: int = 0
    """Where threads need it to end, if they do."""


@dataclass
class Site:
    file: str
    line: int
    space: str
    """Empty for a run-time valid extent, and for a dead site."""
    capacity: int = 0
    marks: list[Mark] = field(default_factory=list)
    witnessed: Reach | None = None

    @property
    def form(self) -> Form:
        ends = [mark.end for mark in self.marks]
        if not ends:
            return "dead"
        if not all(mark.end and mark.size for mark in self.marks) or self.space == "?":
            return "unbounded"
        return "constant" if all(end and end.constant for end in ends) else "bounded"

    @property
    def reaches(self) -> list[Reach]:
        """The widest that each bounded copy can be."""
        return [_reach(mark.end, mark.size, mark.room) for mark in self.marks if mark.end and mark.size]

    @property
    def limit(self) -> int:
        """Where its pool or tile ends, or else its memory."""
        pools = [mark.limit.low for mark in self.marks if mark.limit and mark.limit.constant and mark.limit.low > 0]
        return max(pools) if pools and len(pools) == len(self.marks) else self.capacity

    def outside(self, reach: Reach) -> bool:
        return reach.base < 0 or reach.end > self.limit_of(reach)

    def limit_of(self, reach: Reach) -> int:
        return min(self.limit, reach.room or self.limit)

    @property
    def overflow(self) -> Reach | None:
        """The worst binding that is known to be made: a constant one, or one that a run reached."""
        certain = [
            _reach(mark.end, mark.size, mark.room * mark.room_is_certain)
            for mark in self.marks
            if mark.end and mark.size and mark.end.constant
        ]
        return max(filter(self.outside, certain), key=lambda reach: abs(reach.end), default=self.witnessed)

    @property
    def needs_witness(self) -> bool:
        is_bounded = bool(self.space) and self.form != "unbounded"
        return is_bounded and not self.overflow and any(map(self.outside, self.reaches))

    def consider(self, witness: Witness) -> None:
        if (witness.file, witness.line, witness.space) != (
            self.file,
            self.line,
            self.space,
        ) or self.form == "unbounded":
            return
        own = [mark for mark in self.marks if mark.role != Role.OBJECT and _is_named(mark.kernel, witness.kernel)]
        for mark in own:
            end, room = witness.end + mark.shift, mark.room * (witness.threads or mark.room_is_certain)
            reach = Reach(end - witness.size, end, witness.inputs, room)
            if self.outside(reach) and (not self.witnessed or end > self.witnessed.end):
                self.witnessed = reach


def sites_of(marks: Iterable[Mark], calls: Iterable[tuple[str, int]], chip: Chip) -> list[Site]:
    sites: dict[tuple[str, int, str], Site] = {}
    for mark in sorted(marks, key=lambda mark: (mark.file, mark.line, mark.kernel)):
        capacity = chip.buffers[mark.space].capacity if mark.space in chip.buffers else 0
        key = mark.file, mark.line, mark.space
        sites.setdefault(key, Site(*key, capacity)).marks.append(mark)
    live = {key[:2] for key in sites}
    dead = [Site(*call, "") for call in calls if call not in live]
    return sorted([*sites.values(), *dead], key=lambda site: (site.file, site.line))


def _is_named(symbol: str, name: str) -> bool:
    """A mangled name has its length before it. A mark that has no symbol may be any kernel's."""
    return symbol in ("", name) or f"{len(name)}{name}" in symbol


def _reach(end: Interval, size: Interval, room: int) -> Reach:
    base = end.low - size.low if size.constant else 0  # a size that varies comes from an allocator, which starts at 0
    shift = _WRAP if end.constant and _WRAP // 2 <= base < _WRAP else 0
    return Reach(base - shift, end.high - shift, room=room)
