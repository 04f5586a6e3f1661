"""Terminal output in which no name or path can act as a control sequence."""

import argparse
from typing import NoReturn, TextIO, override


def sanitize_text(text: str) -> str:
    """Replace every unprintable character except the newline."""
    from ..arena.outputs import replace_unprintable

    return "\n".join(map(replace_unprintable, text.split("\n")))


def print_text(text: str, file: TextIO | None = None) -> None:
    """Print sanitized `text` to `file`, by default standard output."""
    print(sanitize_text(text), file=file, flush=True)


class SanitizingParser(argparse.ArgumentParser):
    """An argument parser whose error messages, which quote the arguments, are sanitized."""

    @override
    def error(self, message: str) -> NoReturn:
        super().error(sanitize_text(message))
