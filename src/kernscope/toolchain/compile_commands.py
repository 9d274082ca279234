"""Prints how the runtime's files are compiled, in the form that clangd and clang-tidy read."""

import json

from kernscope.toolchain.layout import DEVICE
from kernscope.toolchain.runtime import PORTABLE_FLAGS


def main() -> None:
    commands = [
        {"directory": str(DEVICE), "file": str(source), "arguments": ["c++", *PORTABLE_FLAGS, "-I.", "-c", str(source)]}
        for source in sorted(DEVICE.rglob("*.cpp"))
    ]
    print(json.dumps(commands, indent=1))


if __name__ == "__main__":
    main()
