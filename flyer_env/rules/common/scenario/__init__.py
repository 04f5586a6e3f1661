"""Constant data built from a scenario."""
