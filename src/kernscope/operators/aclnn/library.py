"""Builds `libcust_opapi.so` and its headers, laid out as an installed package of operators is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from kernscope.errors import UsageError
from kernscope.hosting.host import SeveralOperators
from kernscope.operators.aclnn.origin import Origin
from kernscope.operators.aclnn.signatures import Api, generated, hand_written
from kernscope.toolchain import BuildOptions
from kernscope.toolchain.cache import cached, digest
from kernscope.toolchain.compiler import find_compiler
from kernscope.toolchain.layout import DEVICE
from kernscope.toolchain.runtime import link_flags, runtime_libraries, source_digest

LIBRARY = Path("op_api/lib/libcust_opapi.so")
HEADERS = Path("op_api/include")
_HEADER_FOLDERS = ("", "aclnnop", "aclnnop/level2", "aclnn")


def opapi_folder(folders: Sequence[Path], build: BuildOptions = BuildOptions()) -> Path:
    """A folder for ASCEND_CUSTOM_OPP_PATH, with the functions of every operator in `folders`.

    `dlsym` also finds `aclCreateTensor` and its kin in its library, which is there as `libopapi.so` too.
    """
    unique = dict.fromkeys(folder.resolve() for folder in folders)
    return package([api for folder in unique for api in _apis_in(Origin.of(folder, build))])


def calling_options(build: BuildOptions, folders: Sequence[Path]) -> BuildOptions:
    """For a program that calls these operators."""
    folder = opapi_folder(folders, build)
    linked = ("-Xlinker", str(folder / LIBRARY), "-Xlinker", f"-rpath={(folder / LIBRARY).parent}")
    return replace(build, include_dirs=(folder / HEADERS, *build.include_dirs), flags=(*build.flags, *linked))


def package(apis: Sequence[Api]) -> Path:
    stems = [api.stem for api in apis]
    if twice := next((stem for stem in stems if stems.count(stem) > 1), None):
        raise UsageError(f"two of the operators have the header `{twice}.h`", help="name one of their folders only")
    compiler = find_compiler()
    source = (
        "".join(api.source() for api in apis)
        + '#include "abi/aclnn.h"\nauto kernscope_linked = &kernscope::aclnn::execute;\n'
    )

    def compile_source(folder: Path) -> None:
        flags = ("-std=c++20", "-fPIC", f"-I{DEVICE}", "-xc++", "-c", "-")
        compiler.run(*flags, "-o", folder / "unit.o", given=source.encode())

    unit = cached("objects", digest(compiler, source, source_digest(DEVICE / "abi/aclnn.h")), compile_source) / "unit.o"
    linked = ["-shared", "-Wl,--no-as-needed", *link_flags(runtime_libraries(compiler, [unit]))]

    def make(folder: Path) -> None:
        (folder / LIBRARY).parent.mkdir(parents=True)
        compiler.run(unit, *linked, f"-Wl,-soname,{LIBRARY.name}", "-o", folder / LIBRARY)
        compiler.run(unit, *linked, "-Wl,-soname,libopapi.so", "-o", (folder / LIBRARY).with_name("libopapi.so"))
        for below in _HEADER_FOLDERS:
            (folder / HEADERS / below).mkdir(exist_ok=True)
            for api in apis:
                (folder / HEADERS / below / f"{api.stem}.h").write_text(api.header())

    return cached("opapi", digest(unit, linked, stems), make, expires=False)  # built programs load it from here


def _apis_in(origin: Origin) -> Iterator[Api]:
    by_hand = list(hand_written(origin.folder))
    taken = {declaration.partition("(")[0] for api in by_hand for declaration, _ in api.functions}
    yield from by_hand
    for api in generated_for(origin):
        if api.functions[0][0].partition("(")[0] not in taken and all(api.stem != each.stem for each in by_hand):
            yield api


def generated_for(origin: Origin) -> Iterator[Api]:
    try:
        operator = origin.load()
    except SeveralOperators as several:
        for name in several.types:
            yield from generated_for(replace(origin, name=name))
        return
    origin.keep(operator)
    yield from generated(operator.definition, origin.text())
    if not origin.name:
        for name in operator.host.types:
            if name != operator.name:
                yield from generated_for(replace(origin, name=name))
