"""The scenario schema, and the constant data built from it."""
