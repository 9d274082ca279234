"""Where an operator is and how it is built. The generated functions carry this, so a built program needs no options."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from kernscope.chips import find_chip
from kernscope.errors import InputError
from kernscope.operators.operator import Listed, Operator
from kernscope.toolchain import BuildOptions

_loaded_for_generating: dict["Origin", Operator] = {}


@dataclass(frozen=True)
class Origin:
    folder: Path
    name: str | None
    build: BuildOptions
    listed: Listed | None = None

    @classmethod
    def of(cls, folder: Path, build: BuildOptions) -> Self:
        folders = tuple(each.absolute() for each in build.include_dirs)
        toolkit = build.cann_path and build.cann_path.absolute()
        return cls(folder.absolute(), None, replace(build, include_dirs=folders, cann_path=toolkit))

    @classmethod
    def from_text(cls, text: str) -> Self:
        fields = json.loads(text)
        listed = fields["listed"] and Listed(
            tuple(map(Path, fields["listed"]["host_sources"])),
            _build_from(fields["listed"]["host_build"]),
            tuple(map(Path, fields["listed"]["kernel_folders"])),
            fields["listed"]["kernel_file"],
        )
        return cls(Path(fields["folder"]), fields["name"], _build_from(fields["build"]), listed)

    def text(self) -> str:
        return json.dumps(asdict(self), default=str)

    def load(self) -> Operator:
        build = replace(self.build, chip=find_chip(self.build.chip).name)  # the program's, whatever the operator is for
        try:
            return _loaded_for_generating.pop(self, None) or Operator(
                self.folder, build, name=self.name, listed=self.listed
            )
        except OSError as error:
            raise InputError.from_os_error(error) from error

    def keep(self, operator: Operator) -> None:
        """For the run that follows the build, which then need not read the host code again."""
        operator.close()
        _loaded_for_generating[self] = operator


def _build_from(fields: dict[str, Any]) -> BuildOptions:
    return replace(
        BuildOptions(**fields),
        defines=tuple(fields["defines"]),
        include_dirs=tuple(map(Path, fields["include_dirs"])),
        flags=tuple(fields["flags"]),
        cann_path=fields["cann_path"] and Path(fields["cann_path"]),
    )
