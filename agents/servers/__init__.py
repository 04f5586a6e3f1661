"""Games served over standard input and output, or to a browser."""
