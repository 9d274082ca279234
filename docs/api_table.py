"""Prints api.md from the headers: `python docs/api_table.py > docs/api.md`. A test keeps the two in step."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kernscope.toolchain import BuildOptions
from kernscope.toolchain.compile import Unit
from kernscope.toolchain.compiler import find_compiler
from kernscope.toolchain.layout import DEVICE, INCLUDE
from kernscope.toolchain.rewrite.tokens import Source, is_name

PARTS = {
    "Ascend C": ["kernel_operator.h", "lib/matmul_intf.h", "tikicpulib.h", "op_kernel/math_util.h"],
    "The C API": ["c_api/asc_simd.h"],
    "The Ascend 950": ["kernel_operator.h", "c_api/asc_simd.h", "simt_api/asc_fp8.h"],
    "The host": ["acl/acl.h", "aclnn/acl_meta.h", "runtime/rt.h", "tiling/tiling_api.h"],
    "PTO": ["pto/pto-inst.hpp", "pto/comm/pto_comm_inst.hpp"],
}
INTRODUCTION = """# Modelled APIs

The functions and classes that compile, by header; `python docs/api_table.py` generates this page. Any other vendor name
is an error on the line that uses it, and an option that is not modelled stops the run and names itself.
[The model](model.md) says what is left out. `*` marks a call of the C API that has a `_sync` form too."""
# Vendor names that the runtime shares with user code, and the header that users know them from.
SHARED = {
    "abi/vendor/acl.h": "acl/acl.h",
    "abi/vendor/acl_types.h": "acl/acl_base.h",
    "abi/vendor/aclnn.h": "aclnn/acl_meta.h",
    "abi/vendor/cube_tiling.h": "kernel_tiling/cube.h",
    "abi/vendor/pto_types.h": "pto/common/type.hpp",
    "isa/numbers.h": "numbers.h",
}
NO_FUNCTIONS = {"__attribute__", "decltype", "requires", "sizeof", "static_assert", "noexcept", "alignas"}


class Declarations:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._methods: dict[str, set[str]] = defaultdict(set)

    def within(self, start: int) -> Iterator[tuple[int, str]]:
        """The public names from `start` to the end of its braces, each with its token."""
        source, head, skip_to = self._source, start, start
        for index in source.level(start):
            if index < skip_to:
                continue
            if source[index] == "private":
                return
            if source[index] == "template" and source[index + 1] == "<":
                head = skip_to = source.angle_partner(index + 1) + 1
            elif source[index] in ("{", ";"):
                yield from self._declared(head, index)
                head = source.partner(index) + 1

    def _declared(self, head: int, end: int) -> Iterator[tuple[int, str]]:
        source = self._source
        words = [index for index in source.level(head) if index < end]
        calls = [index - 1 for index in words if source[index] == "(" and source[index - 1] not in NO_FUNCTIONS]
        name = source[head + 1]
        if source[head] in ("namespace", "extern") and source[end] == "{" and not calls:
            inner = list(self.within(end + 1))  # a base class may lie in a namespace of ours
            yield from inner if name not in ("kernscope", "std", "detail") else ()
        elif source[head] in ("class", "struct") and source[end] == "{":
            methods = {method for at, method in self.within(end + 1) if method[0].isupper() and source[at] != "using"}
            methods = methods.union(*(self._methods[source[index]] for index in words[2:])) - {name}
            self._methods[name] = methods
            yield head, f"{name} ({', '.join(sorted(methods))})" if methods else name
        elif source[head] == "using" and source[head + 2] == "=":
            yield head, name
        elif calls and is_name(source[calls[0]]) and not {"=", "operator", "~"} & set(source.words(head, calls[0])):
            yield calls[0], source[calls[0]]


def page() -> str:
    compiler, lines, listed = find_compiler(), [INTRODUCTION], set[str]()
    for title, headers in PARTS.items():
        flags = Unit(compiler, INCLUDE, BuildOptions(chip="950" if "950" in title else None)).flags()
        includes = "".join(f'#include "{header}"\n' for header in ["kernscope/prelude.h", *headers])
        text = compiler.run(*flags, "-D__DAV_VEC__", "-E", "-xc++", "-", given=includes.encode()).decode()
        for ours, shown in SHARED.items():
            text = text.replace(f"{DEVICE}/{ours}", shown)
        source, rows = Source(text.replace(f"{INCLUDE}/", "")), defaultdict[str, set[str]](set)
        for index, name in Declarations(source).within(0):
            rows[source.place(index)[0]] |= set() if name.startswith("kernscope") else {name}
        lines += ["", f"## {title}", "", "| Header | Names |", "|---|---|"]
        for header in sorted(rows.keys() - listed):
            names = rows[header] - {f"{name}_sync" for name in rows[header]}
            marked = [rf"{name}\*" if f"{name}_sync" in rows[header] else name for name in sorted(names)]
            shown = re.sub(r"^(ascendc|kernscope)/", "", str(Path(header).with_suffix("")))
            lines.append(f"| {shown} | {', '.join(marked)} |")
        listed |= rows.keys()
    return "\n".join(lines)


if __name__ == "__main__":
    print(page())
