"""Which files went into a preprocessed source."""

import os
import re
from pathlib import Path

_LINE_MARKER = re.compile(rb'^# \d+ "([^<].*)"(?: \d)*$', re.MULTILINE)


def included_files(preprocessed: bytes) -> set[Path]:
    """The source itself and every header that it reaches."""
    names = set(_LINE_MARKER.findall(preprocessed))
    return {Path(os.fsdecode(re.sub(rb"\\(.)", rb"\1", name))) for name in names}
