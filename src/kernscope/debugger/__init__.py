"""Debugging on the virtual NPU: gdb with our extension, and core files."""
