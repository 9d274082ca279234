"""What a line says about itself, under any nesting of launcher prefixes: its level, time, process and device."""

import re
from typing import Any, Literal

Level = Literal["error", "warning", "info", ""]

_PREFIX_LENGTH = 240
_LEVEL = re.compile(
    r"(?P<error>\b(?:ERROR|FATAL|CRITICAL)\b(?!-)|(?:^|\[|: ?)[EF]\d{3,4} \d\d:|:[01]:\w+\.[ch]pp|(?:Error|Exception):"
    r"|NCCL WARN(?! Failed to open libib)(?=.*(?i:fail|error))"  # RCCL has no level above WARN
    r"|level=(?:error|fatal)|\"level\": ?\"(?:error|fatal))"
    r"|(?P<warning>\bWARN(?:ING)?\b|(?:^|\[|: ?)W\d{3,4} \d\d:|:2:\w+\.[ch]pp|[Ww]arning(?:\]|:| \()|level=warn|: W )"
    r"|(?P<info>\b(?:INFO|DEBUG|EVENT|TRACE)\b|(?:^|\[)I\d{3,4} \d\d:|:[3-5]:\w+\.[ch]pp|level=(?:info|debug)|: I "
    r"|\[(?:[Ii]nfo|[Dd]ebug)\]|\"level\": ?\"(?:info|debug))"
)
# A job runner logs each line of its child's output as information. What follows its level is then a line's own start.
_RELAYED = re.compile(
    r"\]?(?::[\w.]{1,60}:| {0,8}[-|:] (?:[\w.]{1,60}(?::\w{1,60}:\d{1,6})? - )?| )(?:\[?std(?:out|err)\]?:? )?"
    r"(?=(?:\[rank ?\d+\]: ?)?(?:[\w.]{1,80}(?:Error|Exception): |\[?(?:ERROR|FATAL)\b|Segmentation fault|"
    r"Memory access fault by|terminate called|Fatal Python error|E[A-Z0-9]\d{4}: ))"
)
_CLOCK = r"(\d\d:\d\d:\d\d)(?:[.,:](\d{3})\.?(\d{3})?)?"
_DATED = re.compile(rf"(?<!\d)(?:(\d{{4}})[-/])?([01]\d)[-/]([0-3]\d)[-T _]{_CLOCK}")
_GLOG = re.compile(rf"(?<![A-Za-z])[IWEF]()(\d\d?)(\d\d) {_CLOCK}")
_PLOG = re.compile(r"\] ?([A-Z_]+)\((\d{1,9}),")
_DEVICE_SIDE = {"CCECPU", "AICPU", "HCCP", "TSCH", "KERNEL"}  # their pids are those of the device's own system
_LAUNCHER_PID = re.compile(r"\((\w{1,60})(?: rank=\d+)? pid=(\d{1,9})(?:, ip=([\w.:]{1,45}))?\)")
_PID = re.compile(r"\bPID: ?(\d{1,9})|\[pid: ?(\d{1,9})|us: (\d{1,9}) *: \[tid")
_RANK_PREFIX = re.compile(r"\[rank ?(\d{1,9})\]:|Worker rank=(\d{1,9})|\[default(\d{1,9})\]:|^\[\d+,(\d{1,9})\]<std")
_RANK = re.compile(
    r"\[(?:PG \w.{0,40}?)?Rank:? (\d{1,9})\]|RankID:(\d{1,9})|\b(?:local|user|role\[\d\]) ?[rR]ank(?:Id)?\[(\d{1,9})\]"
)
_TENSOR_RANK = re.compile(r"(?:\(Worker_|\d\d )TP(\d{1,9})(?:[_ ]EP\d+)?(?: pid|\])")
_DEVICE = re.compile(
    r"(?:(?<![a-z_])(?:[Dd]ev(?:ice)?_?[Ii][Dd]|[Dd]evice)(?: ?[=:] ?\[?|\[|\()|\(NPU "
    r"|[Dd]evice (?=\d+ (?:fail|is|has))"
    r"|\bGPU (?=\d+(?: has|;))|[Dd]evice (?:ID|id) (?:is )?|GPU index: |\b(?:on|open|set) device )(\d{1,4})\b(?![.:]\d)"
)
_KERNEL = re.compile(r"(?:fault kernel_name=|fault op_name=|[Kk]ernel [Nn]ame: ?|kernelName=)([\w./-]{0,300}\w)")
_LOG_PATH = re.compile(r"(?:^|/)device-(\d{1,4})/(?:device-(\d{1,9})_)?[^/]*$")


def level_of(text: str) -> Level:
    """The first level that the line names; but an error that another logger wrapped stays an error."""
    if "[ERROR]" in text:
        return "error"
    match = _LEVEL.search(text, 0, _PREFIX_LENGTH)
    if match is None:
        return ""
    if match["info"] and (relayed := _RELAYED.match(text, match.end())):
        return level_of(text[relayed.end() :])
    return "error" if match["error"] else "warning" if match["warning"] else "info"


def time_of(text: str) -> str:
    """The innermost time in ISO form, which begins with `--` where the log gives no year."""
    found = _DATED.findall(text, 0, 2 * _PREFIX_LENGTH) or _GLOG.findall(text, 0, _PREFIX_LENGTH)
    if not found:
        return ""
    year, month, day, clock, milli, micro = found[-1]
    return f"{year or '-'}-{month:0>2}-{day}T{clock}" + (f".{milli}{micro or '000'}" if milli else "")


def speaker_of(text: str) -> dict[str, Any]:
    """Who printed the line, by the prefixes that every line of that process has."""
    prefix = text[:_PREFIX_LENGTH]
    facts: dict[str, Any] = {}
    if launcher := _LAUNCHER_PID.search(prefix):
        facts |= {"worker": launcher[1], "pid": int(launcher[2])} | ({"host": launcher[3]} if launcher[3] else {})
    if (plog := _PLOG.search(prefix)) and plog[1] not in _DEVICE_SIDE:
        facts["pid"] = int(plog[2])
    if rank := _RANK_PREFIX.search(prefix) or _TENSOR_RANK.search(prefix):
        facts["rank"] = _number(rank)
    return facts


def stated_in(text: str) -> dict[str, Any]:
    """The process, rank, device and kernel that the message itself names."""
    numbers = (("pid", _PID), ("rank", _RANK), ("device", _DEVICE))
    facts: dict[str, Any] = {name: _number(match) for name, regex in numbers if (match := regex.search(text))}
    if kernel := _KERNEL.search(text):
        facts["kernel"] = kernel[1]
    return facts


def stated_by_path(path: str) -> dict[str, Any]:
    """A device log is filed under its device and the host process that it belongs to."""
    match = _LOG_PATH.search(path)
    values = zip(("device", "pid"), match.groups(), strict=True) if match else ()
    return {name: int(value) for name, value in values if value}


def _number(match: re.Match[str]) -> int:
    return int(match[match.lastindex or 0])
