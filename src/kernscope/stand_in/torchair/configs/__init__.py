"""The settings of graph mode."""
