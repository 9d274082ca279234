"""Helpers for builds."""
