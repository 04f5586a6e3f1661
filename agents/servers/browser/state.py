"""The game state that is sent to the page."""

from typing import Any

from flyer_env import Option, viewer
from flyer_env.viewer import Marker, Scene, add_markers, compose_scene, format_log_item, format_points, render_fragment

from .preview_text import compute_mean_points, describe_preview
from .session import PlaySession


def _render_figures(scene: Scene) -> str:
    return "".join(map(render_fragment, scene))


def _find_actor(options: list[Option]) -> int | None:
    units = {option.unit for option in options}
    return units.pop() if len(units) == 1 else None


def _build_prompt(session: PlaySession, actor: int | None, markers: list[Marker]) -> tuple[str, str]:
    """Return the heading for the current decision, and the instruction below it."""
    game, side = session.game, session.side
    if game.decision is None:
        result = "A draw" if game.winner is None else "You win" if game.winner == side else "You lose"
        return result, f"You scored {format_points(game.score[side])} against {format_points(game.score[1 - side])}."
    decision = game.decision.replace("_", " ")
    prompt = f"Your choice: {decision}" if actor is None else f"{game.scenario.unit_names.names[actor]}: {decision}"
    if len(markers) < 2:
        return prompt, "Choose from the list."
    if any(marker.unit is None for marker in markers):
        return prompt, "Click a point on the table. Gold ones expect damage."
    return prompt, "Click a ringed detachment, or its name."


def build_page_state(session: PlaySession, log_start: int = 0) -> dict[str, Any]:
    """Return the JSON state for play.js, with the log items from index `log_start`."""
    game, layout, keyframe = session.game, session.layout, session.build_current_keyframe()
    options, mean_points = game.options(), compute_mean_points(game.scenario)
    actor, markers = _find_actor(options), viewer.build_markers(layout, keyframe, options)
    overlays = viewer.build_option_overlays(layout, game, keyframe, options)
    prompt, instruction = _build_prompt(session, actor, markers)
    scene = compose_scene(layout, keyframe, session.players, actor=actor, caption=prompt, hover=True)
    return {
        "over": game.over,
        "prompt": prompt,
        "instruction": instruction,
        "undo_error": session.undo_error,
        "scene": _render_figures(add_markers(scene, layout, keyframe, session.side, markers)),
        "options": [
            {
                "action": option.action,
                "label": option.label,
                "notes": [*describe_preview(option.preview, mean_points)],
                "overlay": _render_figures(overlay),
            }
            for option, overlay in zip(options, overlays, strict=True)
        ],
        "markers": [
            {"centre": marker.centre, "unit": marker.unit, "actions": [option.action for option in marker.options]}
            for marker in markers
        ],
        "log_start": log_start,
        "log": [format_log_item(keyframe) for keyframe in session.keyframes[log_start:]],
    }


def render_keyframe(session: PlaySession, index: int) -> str:
    """Render keyframe `index` as SVG groups."""
    return _render_figures(compose_scene(session.layout, session.keyframes[index], session.players, hover=True))
