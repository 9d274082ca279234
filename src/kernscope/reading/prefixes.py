"""What job runners, containers, journals and CI put before each line of a program's output."""

import json
import re
from contextlib import suppress

_TIME = r"\d\d:\d\d:\d\d(?:[.,]\d{1,9})?"
_ISO = rf"\d{{4}}-\d\d-\d\dT{_TIME}(?:Z|[+-]\d\d:?\d\d)"
_SYSLOG_TIME = rf"(?:(?:[A-Z][a-z][a-z]|\d\d?月) +\d\d? {_TIME}|{_ISO}|\[ *\d+\.\d{{6}}\])"

_PREFIXES = {
    "`gh run view --log`": rf"[^\t\n]{{1,200}}\t[^\t\n]{{1,200}}\t{_ISO} ",
    "a container runtime's file": rf"{_ISO} std(?:out|err) [FP] ",
    "GitLab": rf"{_ISO} \d\d[OE][ +]",
    "journalctl and syslog": rf"{_SYSLOG_TIME} [\w.-]{{1,80}} [\w.@/-]{{1,80}}(?:\[\d{{1,9}}\])?: ",
    "GitHub Actions, Azure Pipelines, `docker logs -t`": rf"{_ISO} ",
    "Jenkins": rf"\[{_ISO}\] ",
    "Airflow": rf"\[\d{{4}}-\d\d-\d\d(?:, | |T){_TIME}[^\]]{{0,12}}\] \{{+[\w./]{{1,80}}:\d{{1,6}}\}}+ INFO - ",
    "Prefect": rf"{_TIME} \| INFO +\| (?:Task|Flow) run '[^']{{1,120}}' - ",
    "`docker compose`": r"[\w.-]{1,80}[-_]\d{1,4} +\| ",
    "`docker build`": r"#\d{1,4} \d{1,6}\.\d{1,3} ",
    "`kubectl logs --prefix`": r"\[pod/[\w./-]{1,300}\] ",
    "TeamCity": rf"\[{_TIME}\][ iWE]?:\s+\[Step \d+/\d+\] ",
}
_PREFIX = re.compile(f"(?:{'|'.join(_PREFIXES.values())}){{1,4}}")
_DOCKER_RECORD = '{"log":"'


def without_prefix(line: str) -> str:
    """The line as the program printed it."""
    if line.startswith(_DOCKER_RECORD):
        with suppress(ValueError, RecursionError):
            line = str(json.loads(line)["log"]).rstrip("\r\n")
    prefix = _PREFIX.match(line)
    return line[prefix.end() :] if prefix else line
