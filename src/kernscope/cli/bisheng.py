"""The toolkit folder's `bisheng`. With `--in-front-of CXX` it leaves what does not concern the device to CXX."""

import os
import sys
from pathlib import Path

from kernscope.cli.reporting import handling_errors
from kernscope.hosting.headers import framework_headers
from kernscope.toolchain.toolkit import CANN_PATH_VARIABLE
from kernscope.toolchain.vendor_commands import compile_as_vendor, concerns_the_device, is_binding


@handling_errors("build")
def main(arguments: list[str]) -> None:
    cann_path = os.environ.get(CANN_PATH_VARIABLE)
    host_only = False
    if arguments[:1] == ["--in-front-of"]:
        compiler, *arguments = arguments[1:]
        if not concerns_the_device(compiler, arguments):
            os.execvp(compiler, [compiler, *arguments])
        host_only = is_binding(compiler, arguments)
    if host_only:  # its tiling may be written against the operator framework
        arguments = [*arguments, "-DKERNSCOPE_OP_HOST", "-isystem", str(framework_headers())]
    compile_as_vendor(arguments, Path(cann_path) if cann_path else None, host_only=host_only)


if __name__ == "__main__":
    main(sys.argv[1:])
