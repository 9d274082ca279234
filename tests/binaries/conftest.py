import subprocess

import pytest
from support import need

SOURCE = """
extern "C" __attribute__((global)) void scale(float* x) { x[0] *= 2; }
extern "C" __attribute__((global)) void shift(float* x) { x[0] += 2; }
"""


@pytest.fixture(scope="session")
def hip(tmp_path_factory):
    """`hip(name, *targets, flags=...)` builds two kernels with clang, which needs no ROCm for that."""
    folder, clang = tmp_path_factory.mktemp("hip"), need("clang++-19")
    declared = 'struct dim3 {}; extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long, void*);'
    (folder / "kernels.hip").write_text(declared + SOURCE)

    def build(name, *targets, flags=("-c",)):
        arches = [f"--offload-arch={target}" for target in targets]
        command = [clang, "-xhip", "-nogpulib", "-nogpuinc", "-fPIC", "-O1", *arches, *flags, "kernels.hip", "-o", name]
        if not (folder / name).exists():
            subprocess.run(command, cwd=folder, check=True)
        return folder / name

    return build
