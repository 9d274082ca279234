"""What decides how source is compiled."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class BuildOptions:
    defines: tuple[str, ...] = ()
    """As `-D` takes them: `NAME` or `NAME=VALUE`."""
    include_dirs: tuple[Path, ...] = ()
    chip: str | None = None
    auto_sync: bool = True
    """Whether the vendor's compiler would insert its own synchronisation."""
    only_core: Literal["Vector", "Cube"] | None = None
    """The one kind of core that a command line compiles for."""
    host_only: bool = False
    """The source holds no device code, and must not see the device's names."""
    debug: bool = False
    """Full debug information; line tables are always there."""
    flags: tuple[str, ...] = ()
    """Passed to the compiler as they are, when compiling and when linking."""
    cann_path: Path | None = None
    """A toolkit whose Ascend C library takes the place of ours."""
