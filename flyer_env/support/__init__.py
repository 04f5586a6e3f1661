"""Errors and file output, which every layer uses."""

from .files import write_atomically
from .names import BUILTIN_PREFIX, CHAMPION, DEFAULT_PLAYER, DEFAULT_SCENARIO, BuiltinName, Namespace
from .outputs import OutputWarning, check_new_file, generate_numbered_paths, write_first_unused, write_new_file

__all__ = [
    "BUILTIN_PREFIX",
    "CHAMPION",
    "DEFAULT_PLAYER",
    "DEFAULT_SCENARIO",
    "BuiltinName",
    "Namespace",
    "OutputWarning",
    "check_new_file",
    "generate_numbered_paths",
    "write_atomically",
    "write_first_unused",
    "write_new_file",
]
