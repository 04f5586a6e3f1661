"""Progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


@contextmanager
def show_progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """Yield a function that takes the completed fraction and a status text. Draw nothing unless on a terminal."""
    console = Console(stderr=True)
    status = TextColumn("{task.fields[status]}", markup=False)
    columns = TextColumn(title), BarColumn(20), TaskProgressColumn(), TimeRemainingColumn(), status
    with Progress(*columns, console=console, disable=not console.is_terminal, refresh_per_second=2) as bar:
        task = bar.add_task(title, total=1, status="")
        yield lambda fraction, status="": bar.update(task, completed=fraction, status=status)
