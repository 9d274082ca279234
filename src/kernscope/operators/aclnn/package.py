"""The aclnn functions of a CMake project, from what toolchain/cmake/operators.cmake has gathered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kernscope.chips import chip_names, find_chip
from kernscope.errors import UnsupportedError, UsageError
from kernscope.files import replacing
from kernscope.hosting.host import Host, SeveralOperators
from kernscope.operators.aclnn.library import generated_for, without_replaced
from kernscope.operators.aclnn.origin import Origin
from kernscope.operators.aclnn.signatures import Api, hand_written
from kernscope.operators.operator import Listed
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.cache import digest
from kernscope.toolchain.vendor_commands import options_in

# These keep files, or narrow which instances are built ahead of time.
_FOR_THE_VENDORS_BUILD = ("--save-temp-files", "--tiling_key", "--kernel-template-input", "--op_", "-sanitizer")


@dataclass(frozen=True)
class Package:
    """Each setting of the kernels reads `TYPE:UNITS:VALUE`, and holds for all types or chips if it names none."""

    project: Path
    units: Sequence[str]
    host: Sequence[Path]
    host_options: Sequence[str]
    by_hand: Sequence[Path]
    kernel_bases: Sequence[Path]
    kernel_dirs: Sequence[str]
    kernel_files: Sequence[str]
    kernel_options: Sequence[str]
    cann_path: Path | None

    def write(self, source: Path, header_folders: Sequence[Path]) -> None:
        apis = without_replaced(list(hand_written(self.by_hand)), self._generated())
        files = {folder / f"{api.stem}.h": api.header() for folder in header_folders for api in apis}
        files[source] = '#include "aclnn/acl_meta.h"\n#line 1 "<kernscope>"\n' + "".join(map(Api.source, apis))
        stamp = source.with_name(f"{digest(files)}.written")
        if stamp.exists() and all(path.is_file() and path.stat().st_size for path in files):
            return  # or the build would compile all that includes them again
        for earlier in source.parent.glob("*.written"):
            earlier.unlink()
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as scratch:
                scratch.write_text(text)
        stamp.touch()

    def _generated(self) -> Iterator[Api]:
        if not self.host or not self.kernel_bases:
            advice = "add its libraries of both with `npu_op_package_add`"
            raise UsageError("the package has no host code or no kernels", help=advice)
        chip, sources = self._chip(), tuple(dict.fromkeys(self.host))
        # The process around the host code is ours, and has the usual strings.
        words = [word for word in self.host_options if "_GLIBCXX_USE_CXX11_ABI" not in word]
        host_build = replace(options_in(words), chip=chip)
        for name in _types_in(self.project, host_build, sources):
            below = [Path(each) for each in self._chosen(self.kernel_dirs, name)] or [Path()]
            folders = tuple(base / folder for base in self.kernel_bases for folder in below)
            listed = Listed(sources, host_build, folders, next(reversed(self._chosen(self.kernel_files, name)), None))
            words = [
                each for each in self._chosen(self.kernel_options, name) if not each.startswith(_FOR_THE_VENDORS_BUILD)
            ]
            build = options_in(words)
            build = replace(
                build, chip=chip, cann_path=self.cann_path, include_dirs=(*build.include_dirs, *self.kernel_bases)
            )
            yield from generated_for(Origin(self.project, name, build, listed))

    def _chip(self) -> str:
        units = [unit.lower() for unit in self.units]
        for chip in map(find_chip, [None, *chip_names()]):
            if chip.soc in units or f"ascend{chip.name.lower()}" in units:
                return chip.name
        advice = f"add {find_chip(None).soc} to ASCEND_COMPUTE_UNIT"
        raise UnsupportedError(f"none of the project's chips is modelled: {', '.join(self.units)}", help=advice)

    def _chosen(self, settings: Sequence[str], name: str) -> list[str]:
        soc = find_chip(self._chip()).soc
        return [
            value
            for type_, units, value in (setting.split(":", 2) for setting in settings)
            if value and type_ in ("", "ALL", name) and (not units or soc in units.lower())
        ]


def _types_in(project: Path, build: BuildOptions, sources: Sequence[Path]) -> list[str]:
    try:
        host = Host(project, build, sources=sources)
    except SeveralOperators as several:
        return several.types
    host.close()
    return host.types
