"""The toolkit folder's `bisheng`. With `--in-front-of CXX` it leaves what does not concern the device to CXX."""

import os
import sys

from kernscope.cli.reporting import handling_errors
from kernscope.toolchain.vendor_commands import compile_as_vendor, concerns_the_device


@handling_errors("build")
def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--in-front-of"]:
        compiler, *arguments = arguments[1:]
        if not concerns_the_device(compiler, arguments):
            os.execvp(compiler, [compiler, *arguments])
    compile_as_vendor(arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
