"""The text form of what `kernscope objects` found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich.text import Text

from kernscope.report import Report
from kernscope.report.terminal import plain

Row = dict[str, Any]


def objects_summary(report: Report) -> Iterator[Text]:
    result = report.result
    if result["sites"]:
        for site in result["sites"]:
            yield from _site(site)
        return
    for file, objects in _grouped(result["code_objects"], "file").items():
        yield plain(f"{file}: {_contents(objects)}", "bold")
        detailed = any(code["kernels"] is not None for code in objects)
        yield plain("\n".join(_each_object(objects) if detailed else _each_target(objects)))
    listed = {code["file"] for code in result["code_objects"]}
    for copy, original in result["copies"].items():
        if original in listed:
            yield plain(f"{copy}: the same as {original}", "dim")
    written = [path for code in result["code_objects"] if (path := code["metadata"].get("extracted_to"))]
    if written:
        yield plain(f"extracted {_count(len(written), 'file')}, from {written[0]} on")
    if result.get("variables"):
        yield plain("with " + " ".join(f"{name}={value}" for name, value in result["variables"].items()))
    for verdict in result["verdicts"]:
        name = verdict["device"] if verdict["index"] is None else f"GPU {verdict['index']} ({verdict['device']})"
        word = plain("runs", "bold green") if verdict["runs"] else plain("fails", "bold red")
        remarks = "; ".join(verdict["reasons"] or verdict["caveats"])
        yield plain(f"{name}: ") + word + plain(f" ({remarks})" if remarks else "")


def columns(rows: Iterable[Sequence[object]], indent: str = "") -> list[str]:
    """Rich's tables take longer over hundreds of rows than reading the library does."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 80) for column in zip(*cells, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in cells]


def _grouped(objects: list[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for code in objects:
        groups[code[key]].append(code)
    return groups


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{('s' if number != 1 else '')}"


def _contents(objects: list[Row]) -> str:
    bundles = {code["bundle"] for code in objects} - {None}
    kernels = sum(len(code["kernels"] or ()) for code in objects)
    text = _count(len(objects), "code object") + (f" in {_count(len(bundles), 'bundle')}" if bundles else "")
    return text + (f", {_count(kernels, 'kernel')}" if kernels else "")


def _form(code: Row) -> str:
    form = f"version {code['version']}" if code["version"] else code["format"]
    return form + (" (compressed)" if code["compressed"] else "")


def _each_target(objects: list[Row]) -> list[str]:
    rows = [
        (
            target,
            _count(len(group), "object"),
            _count(sum(code["size"] for code in group), "byte"),
            ", ".join(sorted(set(map(_form, group)))),
        )
        for target, group in sorted(_grouped(objects, "target").items())
    ]
    return columns(rows, "  ")


def _facts(metadata: Row) -> str:
    shown = {name: "+".join(value) if isinstance(value, list) else value for name, value in metadata.items()}
    return " ".join(name if value is True else f"{name}={value}" for name, value in shown.items() if value)


def _each_object(objects: list[Row]) -> Iterator[str]:
    for code in objects:
        parts = [
            code["target"],
            code["bundle"] and f"bundle {code['bundle']}",
            _count(code["size"], "byte") + (f" at {code['offset']:#x}" if code["offset"] else ""),
            code["vendor"] == "amd" and _form(code),
            _facts(code["metadata"]),
        ]
        yield "  " + ", ".join(filter(None, parts))
        rows = [
            (kernel["name"], kernel["core"] or "", _count(kernel["size"], "byte"), _facts(kernel["metadata"]))
            for kernel in code["kernels"] or ()
        ]
        yield from columns(rows, "    ")


def _site(site: Row) -> Iterator[Text]:
    kernel = f"{site['kernel']} in " if site["kernel"] else ""
    yield plain(f"{kernel}{site['file']} (binSize {site['bin_size']}), address {site['address']:#x}", "bold")
    for depth, frame in enumerate(site["frames"]):
        place = f"{frame['file']}:{frame['line'] or '?'}"
        yield plain(f"  {'inlined at' if depth else 'at'} {place} in {frame['function']}")
    if not site["in_code"]:
        yield plain("  outside this file's code: the core was running something else")
    elif not site["frames"]:
        yield plain(f"  in {site['function'] or 'a local function'}; for the line, give a linked kernel built with -g")
