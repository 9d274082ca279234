"""Which cores a kernel runs on when it does not say: those whose units its object code calls.

Each instance of such a kernel has two bytes in its object file, `inferred_cores` of abi/launch.h, which are
filled in here.
"""

import json
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.call_graph import CallGraph
from kernscope.toolchain.compiler import Compiler

Cores = tuple[int, int]
"""Cube and vector cores for each block."""
VECTOR_ONLY: Cores = (0, 1)
CUBE_ONLY: Cores = (1, 0)

_MARK = "_ZN9kernscope14inferred_cores"
# Mangled names in the namespace kernscope. The first pattern that matches a symbol decides.
_CALLS = {
    "neutral": r"6vector\d+(set_atomic_type|saturation|set_mask|set_deq_\w+)|4tile\d+(assign|next_event_id|AtomicScope|"
    r"needs_another_device|pass_through)|4cube\d+cube_registers",
    "copies": r"6vector\d+copy_(blocks|elements|padded|slices|to_strips)",
    "vector": r"6vector|5nddma|3reg|4simt|4tile|4math|7shaping|10statistics|4cube13serve_matmuls|16uses_vector_core",
    "cube": r"4cube|9cube_tile|14uses_cube_core",
}
_CLASSIFIER = re.compile("_ZNK?9kernscope(?:" + "|".join(f"(?P<{name}>{each})" for name, each in _CALLS.items()) + ")")


class Build:
    """A source file's object for one kind of core."""

    def __init__(self, compiler: Compiler, object_file: Path) -> None:
        def make(folder: Path) -> None:
            graph = CallGraph(compiler, object_file)
            kernels = {
                mark: {"offset": graph.file_offset(mark), "calls": _kinds_of_call(graph, graph.reached_beside(mark))}
                for mark in graph.defined(_MARK)
            }
            (folder / "kernels.json").write_text(json.dumps(kernels))

        self._object_file = object_file
        survey = cached("calls", digest(object_file, _CALLS), make) / "kernels.json"
        self._kernels = json.loads(survey.read_text())

    @property
    def kernels(self) -> list[str]:
        """The symbol of each one's `inferred_cores`."""
        return list(self._kernels)

    def calls(self, kernel: str) -> set[str]:
        """Among "vector", "cube" and "copies"."""
        return set(self._kernels[kernel]["calls"]) if kernel in self._kernels else set()

    def marked_with(self, cores: Mapping[str, Cores]) -> Path:
        changed = {
            kernel: counts for kernel, counts in cores.items() if kernel in self._kernels and counts != VECTOR_ONLY
        }

        def make(folder: Path) -> None:
            shutil.copyfile(self._object_file, folder / "unit.o")
            with (folder / "unit.o").open("r+b") as file:
                for kernel, counts in changed.items():
                    file.seek(self._kernels[kernel]["offset"])
                    file.write(bytes(counts))

        return cached("objects", digest(self._object_file, changed), make) / "unit.o" if changed else self._object_file


def infer_cores(vector: Build, cube: Build) -> dict[str, Cores]:
    return {kernel: _cores(vector.calls(kernel), cube.calls(kernel)) for kernel in vector.kernels}


def _cores(on_vector: set[str], on_cube: set[str]) -> Cores:
    """Both kinds of core make copies, so a copy tells only in a build that has nothing of the other kind's."""
    needs_cube = "cube" in on_cube or ("copies" in on_cube and "copies" not in on_vector and "vector" not in on_cube)
    needs_vector = "vector" in on_vector or ("copies" in on_vector and "cube" not in on_vector)
    if not needs_cube:
        return VECTOR_ONLY
    return (1, 2) if needs_vector else CUBE_ONLY


def _kinds_of_call(graph: CallGraph, symbols: Iterable[str]) -> list[str]:
    """What our headers define for themselves, such as a default argument's constructor, is no use of a unit."""
    calls = (symbol for symbol in symbols if "uses_" in symbol or not graph.defines(symbol))
    return sorted({found.lastgroup or "" for call in calls if (found := _CLASSIFIER.match(call))} - {"neutral"})
