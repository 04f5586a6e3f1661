"""The Python function behind `flyer replay`."""

import os
from pathlib import Path

from flyer_env.support.errors import FlyerError
from flyer_env.support.outputs import check_new_file, write_new_file

from .event_text import format_game_log
from .replay import load_replay

FilePath = str | os.PathLike[str]


def _validate_output_path(path: FilePath, source: FilePath) -> Path:
    output = Path(path).expanduser()
    if output.exists() and output.samefile(Path(source).expanduser()):
        raise FlyerError(f"{path} is the input replay; the output path must differ")
    check_new_file(output)
    return output


def export_replay(
    file: FilePath, html: FilePath | None = None, gif: FilePath | None = None, rounds: range | None = None
) -> str:
    """Return the text log of the replay in `file`, and optionally export it.

    Args:
        file: Path of the replay.
        html: Path of a new self-contained HTML page.
        gif: Path of a new animated GIF.
        rounds: Rounds to include in the GIF; deployment is round 0. The default is all.
    """
    replay = load_replay(file)
    html_path, gif_path = (None if path is None else _validate_output_path(path, file) for path in (html, gif))
    if rounds is not None and gif_path is None:
        raise FlyerError(f"rounds={rounds!r} requires a gif output path")
    if html_path and gif_path and html_path.resolve() == gif_path.resolve():
        raise FlyerError(f"html and gif must be different paths, got {gif} for both")
    if gif_path:
        from .backends.gif import render_gif  # matplotlib is slow to import.

        write_new_file(gif_path, render_gif(replay, rounds))
    if html_path:
        from .backends.html import render_html

        write_new_file(html_path, render_html(replay).encode())
    return format_game_log(replay)
