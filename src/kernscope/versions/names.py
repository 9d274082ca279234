"""Ascend's version names, which PEP 440 either rejects or puts in the wrong order."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum

_NAME = re.compile(
    r"v?(?P<major>\d{1,4})\.(?P<minor>\d{1,4})\.(?P<series>t|rc)?(?P<third>\d{1,4})(?P<patches>(?:\.\d{1,6}){0,4})"
    r"(?:[.-]?(?P<stage>alpha|beta|rc)\.?(?P<step>\d{0,4}))?(?:[._-]?(?:b|spc)\d{1,4}){0,2}",
    re.IGNORECASE,
)


class Series(IntEnum):
    """What the third field is. Unlike anywhere else, an RC is a full release."""

    T = 0
    RC = 1
    NUMBER = 2


class Stage(IntEnum):
    ALPHA = 0
    BETA = 1
    RC = 2
    RELEASE = 3


@dataclass(frozen=True, order=True)
class AscendVersion:
    """A version of CANN, the driver, the firmware or ToolBox: 8.0.T6 < 8.0.RC2.alpha003 < 8.0.RC2 < 8.0.0.

    Case and build numbers (`.B150`) do not count. Versions of different components cannot be compared.
    """

    major: int
    minor: int
    series: Series
    third: int
    patches: tuple[int, ...] = ()
    stage: Stage = Stage.RELEASE
    step: int = 0

    @classmethod
    def parse(cls, name: str) -> "AscendVersion":
        """Raises ValueError for anything else."""
        match = _NAME.fullmatch(name)
        if match is None:
            raise ValueError(f"`{name}` is not an Ascend version name")
        return cls(
            int(match["major"]),
            int(match["minor"]),
            Series[(match["series"] or "number").upper()],
            int(match["third"]),
            tuple(map(int, match["patches"].split(".")[1:])),
            Stage[(match["stage"] or "release").upper()],
            int(match["step"] or 0),
        )

    @property
    def release(self) -> "AscendVersion":
        """The release that this is a preview or a patch of."""
        return replace(self, patches=(), stage=Stage.RELEASE, step=0)

    @property
    def preview(self) -> bool:
        """A beta is none: it is the community edition of the release."""
        return self.series is Series.T or self.stage in (Stage.ALPHA, Stage.RC)

    def within(self, low: str, high: str) -> bool:
        """Both ends count, with their patches, and may be just `major.minor`."""
        return self.at_least(low) and self._against(high.rstrip(".")) <= 0

    def at_least(self, low: str) -> bool:
        return self._against(low.rstrip(".")) >= 0

    def _against(self, bound: str) -> int:
        if minor := re.fullmatch(r"(\d{1,4})\.(\d{1,4})", bound):
            ours, theirs = (self.major, self.minor), (int(minor[1]), int(minor[2]))
            return (ours > theirs) - (ours < theirs)
        end = self.parse(bound)
        cut = replace(self.release, patches=self.patches[: len(end.patches)])
        return (cut > end) - (cut < end)


def is_ascend_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name))
