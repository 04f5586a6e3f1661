"""Default layer widths of the network, importable without torch."""

CONTEXT_WIDTH = 64
OPTION_WIDTH = 32
