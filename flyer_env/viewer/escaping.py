"""Sanitisation of user-supplied names before display."""


def replace_unprintable(text: str) -> str:
    """Replace unprintable characters, which are invalid in SVG or act as terminal escapes, with U+FFFD."""
    return text if text.isprintable() else "".join(char if char.isprintable() else "\ufffd" for char in text)
