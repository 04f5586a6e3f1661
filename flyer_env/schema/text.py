"""Normalisation of names and keywords, and formatting of values for error messages."""

import difflib
import re
import reprlib
import unicodedata
from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator

# Maps minus signs, dashes, curly quotes and primes to ASCII, and deletes soft hyphens and zero-width spaces.
_ASCII_PUNCTUATION = str.maketrans(
    "\u2212\u2010\u2011\u2012\u2013\u2014\u201c\u201d\u201e\u2033\u2018\u2019\u2032",
    '------""""\'\'\'',
    "\u00ad\u200b\ufeff",
)
_TRUNCATED_REPR = reprlib.Repr()
_TRUNCATED_REPR.maxstring, _TRUNCATED_REPR.maxlevel = 60, 2


def format_value(value: Any) -> str:
    """Format `value` for an error message, truncating long strings and deep nesting."""
    if value is None or isinstance(value, bool):
        return "nothing" if value is None else str(value).lower()
    try:
        return _TRUNCATED_REPR.repr(value)
    except ValueError:  # `repr` raises for an integer of over 4,300 digits.
        return "a huge number"


def normalize_text(text: str) -> str:
    """Convert `text` to lower case with ASCII punctuation and single spaces, and strip enclosing quotes.

    YAML strips straight quotes only, so a scalar in curly quotes still has them.
    """
    text = " ".join(unicodedata.normalize("NFC", text).translate(_ASCII_PUNCTUATION).lower().split())
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", text)


def normalize_key(key: Any) -> str:
    """Normalise `key` as text, replacing spaces and hyphens with underscores."""
    return re.sub("[ -]", "_", normalize_text(str(key)))


def is_blank(value: Any) -> bool:
    """Return whether `value` is None, an empty string or a dash, which means "not applicable" in a stat line."""
    return value is None or (isinstance(value, str) and normalize_text(value) in ("", "-"))


def format_unknown_name(kind: str, word: Any, known_words: Collection[str]) -> str:
    """Format the error for a `word` not in `known_words`, suggesting the closest match or else listing them all."""
    text = word if isinstance(word, str) else format_value(word)
    nearest = difflib.get_close_matches(normalize_text(text), known_words, n=1)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"known: {', '.join(known_words) or 'none'}"
    return f"unknown {kind} {format_value(word)}; {hint}"


def match_keyword(kind: str, known_words: Collection[str], aliases: Mapping[str, str] | None = None) -> BeforeValidator:
    """Build a validator that maps a string to one of `known_words`, ignoring case, spacing and punctuation.

    Args:
        kind: What error messages call the value, such as "weapon trait".
        known_words: The canonical spellings.
        aliases: Canonical spelling by alternative spelling.
    """

    def strip_punctuation(word: str) -> str:
        return re.sub(r"""[ _\-()+"']""", "", normalize_text(word))

    spellings = {
        strip_punctuation(spelling): word
        for spelling, word in [*((w, w) for w in known_words), *(aliases or {}).items()]
    }

    def parse_keyword(value: Any) -> str:
        if not isinstance(value, str) or strip_punctuation(value) not in spellings:
            raise ValueError(format_unknown_name(kind, value, known_words))
        return spellings[strip_punctuation(value)]

    return BeforeValidator(parse_keyword)


def parse_name(value: Any) -> str:
    """Normalise a non-blank string or an integer as a name."""
    if is_blank(value) or type(value) not in (str, int):
        raise ValueError(f"expected a name, not {format_value(value)}")
    return normalize_text(str(value))


def _parse_list(value: Any) -> Any:
    if is_blank(value):
        return ()
    return [word for word in re.split("[,;]", value) if word.strip()] if isinstance(value, str) else value


Name = Annotated[str, BeforeValidator(parse_name)]
LIST_OR_DELIMITED = BeforeValidator(_parse_list)  # Also accepts a string delimited by commas or semicolons.
BLANK_IS_EMPTY = BeforeValidator(lambda value: () if is_blank(value) else value)
