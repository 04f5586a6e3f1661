"""Results as text tables, JSON, CSV and plots. User-supplied names are plain text in all of them."""

import csv
import io
import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar

from rich.console import Console
from rich.table import Table
from rich.text import Text

from flyer_env import FlyerError
from flyer_env.support import write_new_file

from ..outputs import prepare_directory, replace_unprintable

Rows = Sequence[Mapping[str, Any]]
_FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def format_table(header: Sequence[str], rows: Iterable[Sequence[Any]], left_column_count: int = 1) -> str:
    """Format a plain-text table, with the first `left_column_count` columns left-aligned and the rest right-aligned.

    Cells are never parsed as markup, wrapped or truncated, whatever the terminal's width.
    """
    table = Table(box=None, pad_edge=False)
    for index, title in enumerate(header):
        table.add_column(Text(replace_unprintable(title)), justify="left" if index < left_column_count else "right")
    for row in rows:
        table.add_row(*(Text(replace_unprintable(str(cell))) for cell in row))
    lines = Console(width=sys.maxsize, height=1).render_lines(table, pad=False)
    return "\n".join("".join(segment.text for segment in line).rstrip() for line in lines)


def serialize_csv(rows: Rows) -> bytes:
    """Serialize `rows` as CSV. Text that a spreadsheet would evaluate as a formula is prefixed with an apostrophe."""

    def escape_formula(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_PREFIXES) else cell

    file = io.StringIO()
    csv.writer(file).writerows([[*rows[0]], *([*map(escape_formula, row.values())] for row in rows)])
    return file.getvalue().encode()


@dataclass(frozen=True)
class Report:
    """Base class of results that are saved as JSON, CSV and PNG. `str` gives the terminal output."""

    COMMAND: ClassVar[str]
    TABLES: ClassVar[tuple[str, ...]]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as JSON-serializable data."""
        return {"format_version": 1, **asdict(self)}

    def tables(self) -> tuple[Rows, ...]:
        """Return the CSV rows for each name in `TABLES`."""
        raise NotImplementedError

    def plot(self) -> bytes:
        """Render the result as a PNG."""
        raise NotImplementedError

    @classmethod
    def file_names(cls) -> list[str]:
        """Return the names of the files that `save` writes, in order."""
        return [f"{cls.COMMAND}.json", *(f"{table}.csv" for table in cls.TABLES), f"{cls.COMMAND}.png"]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the JSON, the CSV files and, last, the plot. No file is overwritten."""
        directory = Path(folder).expanduser()
        prepare_directory(directory, self.file_names())
        *data_names, plot_name = self.file_names()
        contents = json.dumps(self.to_dict(), indent=2).encode(), *map(serialize_csv, self.tables())
        for name, content in zip(data_names, contents, strict=True):
            write_new_file(directory / name, content)
        try:
            write_new_file(directory / plot_name, self.plot())
        except Exception as error:  # matplotlib raises many types, and the results are already saved.
            raise FlyerError(
                f"saved {', '.join(data_names)} in {directory}, but {plot_name} failed: {error}"
            ) from error
