"""What was found in binaries, as plain data."""

from dataclasses import dataclass, field
from typing import Any, Literal

from kernscope.report import Finding

Vendor = Literal["amd", "ascend"]


@dataclass(frozen=True)
class Kernel:
    """One entry point."""

    name: str
    size: int
    """Bytes of its own code, without the functions that it calls."""
    address: int
    core: str | None = None
    """On Ascend: `aic` (cube), `aiv` (vector) or `aicore` (both in one core)."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass
class CodeObject:
    """Device code for one target."""

    file: str
    """Members are written `lib.a(part.o)` and `package.whl/folder/lib.so`."""
    vendor: Vendor
    target: str
    format: str
    """`elf`, `spirv`, `llvm-bitcode` or `unknown`."""
    size: int
    """Unpacked bytes. For an Ascend kernel this is the `binSize` of the runtime's log."""
    offset: int | None = None
    """From the start of the file on disk; None for code that is stored compressed."""
    bundle: int | None = None
    """Counts from 1 within `file`; None for code outside any bundle."""
    entry_id: str | None = None
    compressed: bool = False
    version: int | None = None
    """The AMD code object version."""
    kernels: list[Kernel] | None = None
    """None unless they were asked for; Ascend kernels are always read."""
    metadata: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class BundleEntry:
    """One line of roc-obj-ls, which lists host entries too."""

    bundle: int
    entry_id: str
    uri: str
    exact: bool
    """False for compressed code, whose URI names the compressed bundle or the wheel around it."""


@dataclass
class Choice:
    """Code of which the runtime picks one piece for a GPU: a bundle, or files that differ only in their target."""

    owner: str
    name: str
    targets: list[str] = field(default_factory=list)


@dataclass
class Inventory:
    """Everything that `read_binaries` found."""

    code_objects: list[CodeObject] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """Files that could not be read (errors) and files without device code (warnings)."""
    copies: dict[str, str] = field(default_factory=dict)
    """Files that were left out as links to, or copies of, another that is listed."""
    choices: dict[str, Choice] = field(default_factory=dict)
    tensile_indexes: dict[str, set[str]] = field(default_factory=dict)
    """For each Tensile folder, the processors that have an index file there; "" stands for an index of them all."""
    entries: list[BundleEntry] = field(default_factory=list)

    @property
    def targets(self) -> list[str]:
        """Sorted and distinct."""
        return sorted({code.target for code in self.code_objects})

    @property
    def complete(self) -> bool:
        """Whether every file could be read."""
        return all(finding.severity != "error" for finding in self.findings)
