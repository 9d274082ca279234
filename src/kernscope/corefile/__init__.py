"""Core files: a board's, and those that the virtual NPU writes in the same layout."""
