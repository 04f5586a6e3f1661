"""The stat-line schema, and the scenario data built from it."""
