"""The runtime's timeline and buffer records, on the user's lines."""

from collections.abc import Sequence
from typing import Any

from kernscope.simulation.channel import Record
from kernscope.simulation.symbols import Symbols


def drawings(records: Sequence[Record], symbols: Symbols) -> dict[str, Any]:
    """The `buffers` and `timelines` of a run's result. A race's timeline has its two sides marked."""
    buffers = [record for record in records if record["record"] == "buffer"]
    timelines = [record for record in records if record["record"] == "timeline"]
    symbols.learn(each["frames"] for each in [*buffers, *(site for record in timelines for site in record["sites"])])
    fields = ("space", "begin", "end", "capacity")
    return {
        "buffers": [{name: buffer[name] for name in fields} | _place(buffer, symbols) for buffer in buffers],
        "timelines": [_timeline(record, symbols) for record in timelines],
    }


def _place(record: Record, symbols: Symbols) -> dict[str, Any]:
    place = symbols.location(record["frames"])
    return {"file": place.file, "line": place.line} if place else {"file": "", "line": 0}


def _timeline(record: Record, symbols: Symbols) -> dict[str, Any]:
    sites = {site["site"]: {"api": site["api"]} | _place(site, symbols) for site in record["sites"]}
    # A marked step comes last, and so replaces its plain twin.
    steps = {(step["core"], step["time"], step["site"], step["kind"], step["id"]): step for step in record["steps"]}
    cores: dict[str, list[Record]] = {}
    for step in sorted(steps.values(), key=lambda step: step["time"]):
        own = {name: step[name] for name in ("pipe", "kind", "peer", "id")} | {"marked": bool(step["marked"])}
        cores.setdefault(step["core"], []).append(own | sites[step["site"]])
    in_order = sorted(cores, key=lambda name: (name[:3], int(name[3:])))
    return {"kernel": record["kernel"], "cores": {name: cores[name] for name in in_order}}
