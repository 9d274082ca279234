"""Removes the vendor's qualifiers that say where code runs, and replaces those for storage."""

from kernscope.toolchain.rewrite.tokens import Source

_DROPPED = ("__global__", "__aicore__", "__vector__", "__cube__", "__kfc_workspace__", "__simd_vf__")
# Each core is a thread. The vendor's linker merges the definitions that headers make of the second kind.
_STORAGE = {"block_local": "thread_local", "workgroup_local": "__attribute__((weak))"}


def drop_qualifiers(source: Source) -> None:
    for index in source.find(*_DROPPED):
        source.replace(index, "")
    for index in source.find(*_STORAGE):
        if source.words(index - 2, index) == ["[", "["]:
            source.erase(index - 2, index + 3)
            source.replace(index, _STORAGE[source[index]])
    for index in source.find("aicore"):
        opener = index - 3 if source.words(index - 3, index) == ["[", "host", ","] else index - 1
        if source[opener] == "[" and source[index + 1] == "]":
            source.erase(opener, index + 2)
