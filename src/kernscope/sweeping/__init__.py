"""Searching an operator's shapes for the one that breaks it."""
