"""The vendor's `key=value` files. Pastes come without file names, so each is told by its keys."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from kernscope.report import Location
from kernscope.versions.model import Authority, Ranges, Stated, generation_of
from kernscope.versions.names import is_ascend_name

_FIELD = re.compile(
    r"(?<![\w.-])(version|package_name|innerversion|compatible_version(?:_fw|_drv)?|ascendhal_version|firmware_version"
    r"""|version_dir|required_package_|path|build)(?:(?<=_)\w{1,40})? ?= ?["']?((?:[^\s"'`|]|(?<=,) ){1,1000})""",
    re.IGNORECASE,
)
_CONTINUATION = re.compile(r"[\w\[\],.]{1,400}")
_RANGE = re.compile(r"\[([\w.]{1,40})(?:,([\w.]{1,40}))?\]")
_NAMED = re.compile(r"\b(driver|firmware|toolbox)\b", re.IGNORECASE)
_PACKAGES = {"toolkit": Authority.OWN_FILE, "nnae": Authority.TOOL, "nnrt": Authority.TOOL}
_FURTHEST_KEY = 30


@dataclass
class _File:
    heading: str
    """The line before it, which may be the command that printed it."""
    fields: dict[str, str] = field(default_factory=dict)
    place: Location | None = None
    """Of its version."""


def read_info_files(lines: Sequence[Location]) -> Iterator[Stated]:
    for file in _files(lines):
        if stated := _stated(file):
            yield stated


def _files(lines: Sequence[Location]) -> Iterator[_File]:
    file, previous, last_key, open_list = _File(""), Location("", 0), Location("", 0), ""
    for line in lines:
        if open_list and _CONTINUATION.fullmatch(rest := line.text.strip()) and len(file.fields[open_list]) < 1000:
            file.fields[open_list] += rest
            continue
        open_list = ""
        for match in _FIELD.finditer(line.text) if "=" in line.text else ():
            key = match[1].lower()
            repeated = key in file.fields and key != "required_package_"
            apart = line.file != last_key.file or line.line - last_key.line > _FURTHEST_KEY
            if repeated or apart or key == "package_name" or (key == "version" and "package_name" not in file.fields):
                yield file
                before = previous.text if previous.file == line.file else line.file
                file = _File(f"{before[-200:]} {line.text[max(0, match.start() - 200) : match.start()]}")
            file.fields[key], last_key = match[2].replace(" ", ""), line
            open_list = key if key.startswith("compatible_") else ""
            if key == "version":
                file.place = line
        previous = line if line.text.strip(" `") else previous
    yield file


def _stated(file: _File) -> Stated | None:
    fields, (component, authority) = file.fields, _component(file)
    if not component or file.place is None:
        return None
    # Before 8.5 a part of CANN has an inner number for its version, and the release is its folder's name.
    version = fields["version_dir"] if is_ascend_name(fields.get("version_dir", "")) else fields["version"]
    return Stated(
        component,
        version[:80].rstrip(",;"),
        file.place,
        authority,
        generation_of(fields.get("innerversion", "")),
        _generations(fields.get("compatible_version", "")),
        _version_ranges(fields.get("compatible_version_fw") or fields.get("compatible_version_drv", "")),
        fields.get("path", ""),
    )


def _component(file: _File) -> tuple[str, Authority]:
    fields, version = file.fields, file.fields.get("version", "")
    package = fields.get("package_name", "").lower()
    if "toolbox" in f"{package} {fields.get('build', '')} {fields.get('path', '')}".lower():
        return "toolbox", Authority.OWN_FILE
    if package.startswith("ascend-cann-"):
        part = package.removeprefix("ascend-cann-")
        return "nnal" if part.startswith(("nnal", "atb")) else "cann", _PACKAGES.get(part, Authority.SECOND_HAND)
    if fields.keys() & {"ascendhal_version", "compatible_version_fw"}:
        return "driver", Authority.OWN_FILE
    if fields.keys() & {"firmware_version", "compatible_version_drv"}:
        return "firmware", Authority.OWN_FILE
    if "version_dir" in fields or ("required_package_" in fields and version.count(".") < 4):
        return "cann", Authority.SECOND_HAND
    if not package and is_ascend_name(version):
        if "innerversion" in fields:
            return "driver" if re.match(r"2\d\.", version) else "cann", Authority.SECOND_HAND
        if (named := _NAMED.findall(file.heading)) and ".info" in file.heading:
            return named[-1].lower(), Authority.SECOND_HAND
    return "", Authority.PROSE


def _ranges(listed: str) -> Ranges | None:
    """None for a list that was cut short: what is missing from it proves nothing."""
    if not listed.endswith("]") or _RANGE.sub("", listed).strip(","):
        return None
    return tuple((low, high or low) for low, high in _RANGE.findall(listed))


def _version_ranges(listed: str) -> Ranges | None:
    ranges = _ranges(listed)
    ends = [end.rstrip(".") for pair in ranges or () for end in pair]
    return ranges if all(is_ascend_name(end) or is_ascend_name(f"{end}.0") for end in ends) else None


def _generations(listed: str) -> frozenset[int] | None:
    ends = [(generation_of(low), generation_of(high)) for low, high in _ranges(listed) or ()]
    return frozenset(each for low, high in ends if low and high for each in range(low, high + 1)) or None
