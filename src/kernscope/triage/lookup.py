"""Finding a code in every table, however the user wrote it."""

import re
from dataclasses import replace

from kernscope.triage.codes import Code, table, table_names
from kernscope.triage.findings import standard_advice
from kernscope.triage.record import bit_indexes

_HEXADECIMAL = re.compile(r"0x[0-9a-f]{1,16}")
_TRIPLE = re.compile(r"\(?\s*(0x[0-9a-f]{1,16}|0)\s*,\s*(0x[0-9a-f]{1,16}|0)\s*,\s*(0x[0-9a-f]{1,16}|0)\s*\)?")
_READ_THE_LOGS = "Give the run's logs to `kernscope triage`: the first error before this code says more."


def explain_code(text: str) -> list[Code]:
    """Every reading of a number, a name, or the error word or `errcode` triple of an AI Core record."""
    return [
        replace(code, next_step=code.next_step or standard_advice(code.kind) or _READ_THE_LOGS)
        for code in _readings(text.strip().lower())
    ]


def _readings(text: str) -> list[Code]:
    if triple := _TRIPLE.fullmatch(text):
        return _bits([int(word, 16) for word in triple.groups()])
    if not _HEXADECIMAL.fullmatch(text):
        return _entries(text.removeprefix("-"))
    value = int(text, 16)
    if host := table("host").get(str(value)):  # the graph engine prints return codes in hexadecimal
        return [host.code]
    named = _entries(hex(value))
    return named + (_bits([value]) if not named or value.bit_count() == 1 else [])


def _entries(text: str) -> list[Code]:
    codes = (entry.code for name in table_names() for entry in table(name).values())
    return [code for code in codes if text and text in (code.code.lower(), code.name.lower())]


def _bits(words: list[int]) -> list[Code]:
    known = table("core-a2a3")
    return [known[str(index)].code for index in bit_indexes(words) if str(index) in known]
