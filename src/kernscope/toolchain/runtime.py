"""The machine's shared libraries, built on first use for this host's processor and kept in the cache.

The core library is always linked: it holds the sources that lie directly in a layer's folder. Each deeper folder is a
library of its own, built only for a program that calls into the namespace of that name, so that a vector kernel never
waits for the cube unit to compile.
"""

import json
import os
import re
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from kernscope.toolchain.cache import cached, digest, is_cached
from kernscope.toolchain.compiler import Compiler
from kernscope.toolchain.layout import DEVICE, INCLUDE

# Levels, and not `native`, so that a built program runs on other processors too. host/processor.cpp checks at start.
_LEVELS = {
    "x86-64-v4": {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"},
    "x86-64-v3": {"avx2", "bmi1", "bmi2", "f16c", "fma", "abm", "movbe"},
    "x86-64-v2": {"cx16", "popcnt", "sse4_2"},
}
_READ_BY_GDB = ("inspection.cpp", "thread_indices.cpp")
_INCLUDE_LINE = re.compile(rb'^#include "(.+)"', re.MULTILINE)
PORTABLE_FLAGS = (
    *("-std=c++20", "-O2", "-fPIC", "-fno-semantic-interposition"),
    "-fno-plt",
    "-fno-omit-frame-pointer",  # stacks are walked through it
    *("-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"),
    *("-Wall", "-Wextra", "-Wno-missing-field-initializers"),
)


def runtime_libraries(compiler: Compiler, objects: Iterable[Path]) -> list[Path]:
    """The libraries that these objects need, those that depend on others first."""
    families = _families_called(b"".join(path.read_bytes() for path in objects))
    core = _library(compiler, "kernscope", _core_sources(), [])
    built: dict[str, Path] = {}

    def build(family: str) -> Path:
        if family not in built:
            sources = sorted(_families()[family].glob("*.cpp"))
            compiled = _compile_all(compiler, sources)
            needed = _families_called(b"".join(path.read_bytes() for path in compiled)) - {family}
            built[family] = _library(compiler, f"kernscope_{family}", sources, [*map(build, sorted(needed)), core])
        return built[family]

    return [*map(build, sorted(families)), core]


def link_flags(libraries: Iterable[Path]) -> list[str]:
    return [flag for library in libraries for flag in (str(library), "-Xlinker", f"-rpath={library.parent}")]


@cache
def runtime_stamp() -> str:
    """A symbol that only this version of the runtime has. Its name is what the loader says to a stale library."""
    return f"kernscope_has_changed_so_build_this_library_afresh_{digest(list(map(source_digest, _core_sources())))}"


def extra_runtime_flags() -> list[str]:
    """For work on the runtime itself, such as -fsanitize=address, which a program must be linked with too."""
    return os.environ.get("KERNSCOPE_RUNTIME_FLAGS", "").split()


@cache
def source_digest(source: Path) -> str:
    """Covers the file and every header of ours that it reaches."""
    reached, queue = {source}, [source]
    while queue:
        new = _includes(queue.pop()) - reached
        reached |= new
        queue += new
    return digest(sorted(map(_file_digest, reached)))


@cache
def _file_digest(path: Path) -> str:
    return digest(path.read_bytes())


@cache
def _includes(path: Path) -> frozenset[Path]:
    return frozenset(found for name in _INCLUDE_LINE.findall(path.read_bytes()) for found in _headers_named(name))


@cache
def _headers_named(name: bytes) -> list[Path]:
    return [found for root in (INCLUDE, DEVICE) if (found := root / name.decode()).is_file()]


@cache
def _core_sources() -> list[Path]:
    return sorted(DEVICE.glob("*/*.cpp"))


@cache
def _families() -> dict[str, Path]:
    return {source.parent.name: source.parent for source in DEVICE.glob("*/*/**/*.cpp")}


def _families_called(code: bytes) -> set[str]:
    return {name for name in _families() if re.search(rb"_ZNK?9kernscope%d%b" % (len(name), name.encode()), code)}


def _flags(compiler: Compiler) -> list[str]:
    tuned = [f"-march={_processor_level()}"] if compiler.native and compiler.target.startswith("x86_64") else []
    return [*PORTABLE_FLAGS, "-ftree-vectorize", "-fvect-cost-model=dynamic", *tuned, *extra_runtime_flags()]


@cache
def _processor_level() -> str:
    with Path("/proc/cpuinfo").open() as lines:
        features = set(next((line.split() for line in lines if line.startswith("flags")), []))
    return next((level for level, needed in _LEVELS.items() if needed <= features), "x86-64")


def _object_key(compiler: Compiler, source: Path) -> str:
    return digest(compiler, _flags(compiler), source_digest(source))


def _compile_all(compiler: Compiler, sources: list[Path]) -> list[Path]:
    def compile_one(source: Path) -> Path:
        def make(folder: Path) -> None:
            flags = [*_flags(compiler), *(["-g"] if source.name in _READ_BY_GDB else [])]
            compiler.run(*flags, f"-I{DEVICE}", "-c", source, "-o", folder / "part.o")

        return cached("parts", _object_key(compiler, source), make) / "part.o"

    missing = [source for source in sources if not is_cached("parts", _object_key(compiler, source))]
    if missing and sys.stderr.isatty():
        print(f"kernscope: building {len(missing)} files of the virtual NPU; this is done once", file=sys.stderr)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return list(pool.map(compile_one, sources))


def _library(compiler: Compiler, name: str, sources: list[Path], needed: list[Path]) -> Path:
    file = f"lib{name}.so"

    def make(folder: Path) -> None:
        python = f'extern "C" const char kernscope_python[] = {json.dumps(sys.executable, ensure_ascii=False)};'
        stamp = f'extern "C" const char {runtime_stamp()} = 0;'
        inputs: list[str | Path] = [*_compile_all(compiler, sources), *(link_flags(needed) or ["-xc++", "-"])]
        shared: list[str | Path] = [
            "-shared",
            "-pthread",
            "-Wl,-Bsymbolic-functions",
            f"-Wl,-soname,{file}",
            "-o",
            folder / file,
        ]
        compiler.run(*_flags(compiler), *shared, *inputs, "-ldl", "-lrt", given=os.fsencode(python + stamp))

    key = digest(sys.executable, runtime_stamp(), needed, [_object_key(compiler, source) for source in sources])
    return cached("runtime", key, make, expires=False) / file  # built programs load these from here
