"""Self-contained HTML pages, with inline style and script."""

import base64
import hashlib
from typing import Any

from ..escaping import replace_unprintable
from ..event_text import build_log_entries, format_headline
from ..replay import Replay
from ..scene.composition import Scene, build_flight_frames, compose_scene
from ..scene.layout import Layout
from ..timeline import Keyframe, Timeline
from .svg import SVG_START_TAG, render_fragment

_FLIGHT_STEP_PIXELS = 45


def render_page(name: str, title: str, **values: Any) -> str:
    """Render the template `name` with `values`. The Content Security Policy allows only the page's own script."""
    import jinja2  # Deferred, because every environment imports this package.

    loader = jinja2.PackageLoader("flyer_env.viewer", "pages")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    common, main, style = (loader.get_source(templates, file)[0] for file in ("common.js", f"{name}.js", "style.css"))
    script = common + main
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    parts = {"script": script, "digest": digest, "style": style, "svg": SVG_START_TAG}
    return templates.get_template(f"{name}.html").render(title=replace_unprintable(title), **parts, **values)


def format_log_item(keyframe: Keyframe) -> dict[str, Any]:
    """Return the log data of `keyframe`, for `createLogItem` in common.js."""
    kind, entries = keyframe.group_key[0] if keyframe.group_key else "start", build_log_entries(keyframe)
    collapsed = kind in ("order", "reserve") and len(entries) > 2
    return {"kind": kind, "entries": entries, "summary": format_headline(keyframe) if collapsed else None}


def render_html(replay: Replay) -> str:
    """Render `replay` as an HTML page. Each distinct figure is stored once, and frames refer to it by index."""
    layout, pool = Layout(replay.board), dict[str, int]()

    def intern_figures(scene: Scene) -> list[int]:
        return [pool.setdefault(render_fragment(figure), len(pool)) for figure in scene]

    frames = [
        {
            "figures": intern_figures(compose_scene(layout, keyframe, replay.players, hover=True)),
            "flight": [*map(intern_figures, build_flight_frames(layout, keyframe, _FLIGHT_STEP_PIXELS))],
            "actor": keyframe.actor,
            "round": keyframe.round,
            "duration_ms": keyframe.duration_ms,
            "log": format_log_item(keyframe),
        }
        for keyframe in Timeline(replay.board, replay.steps).keyframes
    ]
    title = f"{replay.players[0]} against {replay.players[1]}: {replay.board.name}"
    return render_page("replay", title, data={"pool": [*pool], "frames": frames})
