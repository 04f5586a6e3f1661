"""Observations, previews and exact odds."""
