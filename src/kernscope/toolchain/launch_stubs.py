"""`ACLRT_LAUNCH_KERNEL(name)`: the header and the function that an `ascendc_library` gives each of its kernels."""

import re
from collections.abc import Sequence

from kernscope.toolchain.rewrite import KernelEntry, Rewritten
from kernscope.toolchain.rewrite.kernels import Parameter

_SCALAR = re.compile(r"(?:(?:const|(?:un)?signed|bool|char|short|int|long|float|double|size_t|u?int\d+_t) )+\w+")


def launch_headers(unit: Rewritten) -> dict[str, str]:
    """By file name."""
    return {
        f"aclrtlaunch_{kernel.name}.h": "#pragma once\n#include <stddef.h>\n#include <stdint.h>\n"
        f"#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel\n{_signature(kernel)};\n"
        for kernel in _plain_kernels(unit)
    }


def with_launch_stubs(defines: Sequence[str], unit: Rewritten) -> str:
    names = {define.partition("=")[0] for define in defines}
    stubs = []
    for kernel in _plain_kernels(unit):
        passed = [each.name for each in kernel.parameters]
        workspace = len(passed) - 1 - ("HAVE_TILING" in names)
        if "HAVE_WORKSPACE" in names and workspace >= 0:
            passed[workspace] = f"::kernscope::past_system_workspace({passed[workspace]})"
        arguments = ", ".join(
            value if _by_value(each) else f"::kernscope::ByPointer{{{value}}}"
            for each, value in zip(kernel.parameters, passed, strict=True)
        )
        call = f"::kernscope::configure_on_stream(kernscope_blocks, kernscope_stream); ::{kernel.name}({arguments});"
        stubs.append(f"{_signature(kernel)} {{ {call} return 0; }}\n")
    return "".join([unit.text, '\n# 1 "<kernscope>"\n', *stubs])


def _plain_kernels(unit: Rewritten) -> list[KernelEntry]:
    return [kernel for kernel in unit.kernels if not kernel.template_parameters]


def _by_value(parameter: Parameter) -> bool:
    return bool(_SCALAR.fullmatch(parameter.declaration))


def _signature(kernel: KernelEntry) -> str:
    parameters = [each.declaration if _by_value(each) else f"const void* {each.name}" for each in kernel.parameters]
    listed = ", ".join(["uint32_t kernscope_blocks", "void* kernscope_stream", *parameters])
    return f'extern "C" uint32_t aclrtlaunch_{kernel.name}({listed})'
