"""Reproducible execution of matches, on local cores or a Ray cluster."""
