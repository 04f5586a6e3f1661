"""Replays and rendering. matplotlib, Pillow, pygame and Jinja2 are imported only on first use."""

from .backends.html import format_log_item, render_page
from .backends.svg import render_fragment
from .board import build_board
from .event_text import format_points
from .export import export_replay
from .replay import REPLAY_SUFFIX, Recorder, Replay, record_replay
from .scene.composition import Scene, compose_scene
from .scene.layout import Layout
from .scene.option_markers import Marker, add_markers, build_markers, build_option_overlays
from .timeline import Keyframe, Timeline

__all__ = [
    "REPLAY_SUFFIX",
    "Keyframe",
    "Layout",
    "Marker",
    "Recorder",
    "Replay",
    "Scene",
    "Timeline",
    "add_markers",
    "build_board",
    "build_markers",
    "build_option_overlays",
    "compose_scene",
    "export_replay",
    "format_log_item",
    "format_points",
    "record_replay",
    "render_fragment",
    "render_page",
]
