"""What runs inside gdb's own Python, which may be as old as 3.8 and has the standard library only."""
