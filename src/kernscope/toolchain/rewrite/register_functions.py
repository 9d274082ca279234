"""A `__simd_vf__` function may be called directly, so its body opens a vector function unless one is running."""

from kernscope.toolchain.rewrite.tokens import Source

_SCOPE = 'if (const ::kernscope::reg::Scope kernscope_scope("__simd_vf__"); kernscope_scope.runs())'


def open_register_functions(source: Source) -> None:
    for marker in source.find("__simd_vf__"):
        body = source.scan(marker + 1, "{", ";")
        if body is not None and source[body] == "{":
            source.prepend(body, f"{{ {_SCOPE} ")
            source.append(source.partner(body), " }")
