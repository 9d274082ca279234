"""Memory and tables as text. gdb's own Python imports this too, so it uses only the standard library."""
