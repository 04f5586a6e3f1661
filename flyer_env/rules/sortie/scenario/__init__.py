"""The stat-line schema, and the constant data built from it."""
