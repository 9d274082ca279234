"""Which components are installed, and whether their versions match."""

from kernscope.versions.doctor import check_files, check_lines, check_machine, check_text
from kernscope.versions.names import AscendVersion

__all__ = ["AscendVersion", "check_files", "check_lines", "check_machine", "check_text"]
