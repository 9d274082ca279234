"""What an operator's CMake files, and its repository's table of kernels, state about its build. CMake is not run."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kernscope.errors import InputError

_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|#\[\[.*?\]\]|#[^\n]*', re.DOTALL)
_CALL = re.compile(r'(\w+)\s*\(((?:"[^"]*"|[^()"]|\([^()]*\))*+)\)')
_WORD = re.compile(r'(?:"(?:[^"\\]|\\.)*"|[^\s;"])+')
_CHIP = re.compile(r"\b(?:ascend|kirin|mc)x?\d\w*", re.IGNORECASE)
_KEYWORD = re.compile(
    r"OP_(NAME|TYPE)|OPTIONS|COMPUTE_UNITS?|KERNEL_(DIR|FILE|SRC)|AUTO_SYNC|SIMPLIFIED_KEY|IMPL_MODE|DEPENDENCIES"
    r"|OPTYPE|ACLNNTYPE|TILING_DIR|DISABLE_IN_OPP|CACHE"
)
_KERNEL_TABLE = "scripts/kernel/binary_config/ascendc_config.json"

Arguments = dict[str, list[str]]
"""By keyword. Those before the first keyword are under the empty one."""


@dataclass
class KernelBuild:
    source: Path | None = None
    options: list[str] = field(default_factory=list)

    @property
    def auto_sync(self) -> bool:
        return "--cce-auto-sync=off" not in self.options

    def values_of(self, flag: str) -> list[str]:
        """Of `-D` or `-I`. One that holds a variable whose value is not known here is left out."""
        values = (option.removeprefix(flag).strip() for option in self.options if option.startswith(flag))
        return [value for value in values if value and "$" not in value]


def dependencies(folder: Path) -> list[str]:
    """The names of the operators' folders that this one is built with."""
    names = []
    for function, arguments in _calls(folder, soc=None):
        names += arguments.get("DEPENDENCIES", [])
        variable, *values = arguments[""] or [""]
        names += values if function == "set" and variable.endswith("_depends") else []
    return list(dict.fromkeys(names))


def kernel_build(folder: Path, operator: str, soc: str) -> KernelBuild:
    build = KernelBuild()
    for function, arguments in _calls(folder, soc):
        chips = arguments.get("COMPUTE_UNIT") or arguments.get("COMPUTE_UNITS") or ["ALL"]
        if not any(chip.lower().startswith((soc, "all", "${")) for chip in chips):
            continue
        named = arguments.get("OP_NAME") or arguments.get("OP_TYPE") or arguments[""][-1:]
        if function in ("add_ops_compile_options", "npu_op_kernel_options") and {operator, "ALL"} & set(named):
            build.options += arguments.get("OPTIONS", [])
        elif function == "npu_op_kernel_sources" and operator in named and arguments.get("KERNEL_FILE"):
            build.source = Path(folder, "op_kernel", *arguments.get("KERNEL_DIR", []), arguments["KERNEL_FILE"][0])
        elif function == "add_kernel_sources":
            build.options += arguments.get("OPTIONS", [])
            build.options += (
                ["--cce-auto-sync=off"] if "".join(arguments.get("AUTO_SYNC", [])).lower() == "false" else []
            )
            build.source = next((folder / "op_kernel" / name for name in arguments.get("KERNEL_SRC", [])), build.source)
    for entry in _table_entries(folder, operator, soc):
        build.options += _for_chip(entry.get("compile_options"), soc) or []
        build.options += ["--cce-auto-sync=off"] if _for_chip(entry.get("auto_sync"), soc) is False else []
    build.source = build.source if build.source and build.source.is_file() else None  # it may hold a variable
    return build


def _table_entries(folder: Path, operator: str, soc: str) -> list[dict[str, Any]]:
    table = next((root / _KERNEL_TABLE for root in folder.parents if (root / _KERNEL_TABLE).is_file()), None)
    try:
        entries = json.loads(table.read_bytes()) if table else []
        return [each for each in entries if each.get("name") == operator and soc in each.get("compute_units", [])]
    except (ValueError, AttributeError, TypeError) as error:
        raise InputError(f"{table} is not a JSON list of operators: {error}") from None


def _for_chip(value: Any, soc: str) -> Any:
    return value.get(soc) if isinstance(value, dict) else value


def _calls(folder: Path, soc: str | None) -> Iterator[tuple[str, Arguments]]:
    for place in (folder, folder / "op_host", folder / "op_kernel"):
        if (file := place / "CMakeLists.txt").is_file():
            text = _COMMENT.sub(lambda found: found[1] or "", file.read_text(errors="replace"))
            yield from _calls_in(
                text, soc, {"CMAKE_CURRENT_SOURCE_DIR": str(place), "CMAKE_CURRENT_LIST_DIR": str(place)}
            )


def _calls_in(text: str, soc: str | None, variables: dict[str, str]) -> Iterator[tuple[str, Arguments]]:
    """Only a condition on the chip is decided. Of any other, every branch is read."""
    branches: list[list[bool | None]] = []  # for each open `if`, what its conditions so far came to
    for name, inside in _CALL.findall(text):
        function = name.lower()
        if function == "if":
            branches.append([])
        if function in ("if", "elseif", "else") and branches:
            branches[-1].append(_holds(inside, soc))
        elif function == "endif":
            del branches[-1:]
        elif not any(True in earlier or last is False for *earlier, last in branches):
            expanded = re.sub(r"\$\{(\w+)\}", lambda found: variables.get(found[1], found[0]), inside)
            words = [word.replace('"', "") for word in _WORD.findall(expanded)]
            if function == "set" and words:
                variables[words[0]] = " ".join(words[1:])
            yield function, _by_keyword(words)


def _holds(condition: str, soc: str | None) -> bool | None:
    if not soc or not _CHIP.search(condition):
        return None
    names_ours = any(chip.startswith(soc) for chip in _CHIP.findall(condition.lower()))
    return names_ours != bool(re.search(r"\bNOT\b", condition))


def _by_keyword(words: list[str]) -> Arguments:
    arguments: Arguments = {"": []}
    values = arguments[""]
    for word in words:
        if _KEYWORD.fullmatch(word):
            values = arguments.setdefault(word, [])
        else:
            values.append(word)
    return arguments
