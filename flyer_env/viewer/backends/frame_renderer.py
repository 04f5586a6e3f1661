"""RGB frames of a game in progress."""

import numpy as np

from flyer_env.scenario import Scenario
from flyer_env.simulation.events import Event
from flyer_env.simulation.game import GameBase

from ..board import build_board
from ..scene.composition import Scene, compose_scene
from ..scene.layout import Layout
from ..timeline import Timeline, build_step, build_timeline
from .raster import Rasterizer


class FrameRenderer:
    """A renderer whose frames show the paths and attacks since the previous frame."""

    def __init__(self, scenario: Scenario) -> None:
        self._layout, self._rasterizer = Layout(build_board(scenario)), Rasterizer()
        self._timeline: Timeline | None = None
        self._scene: Scene = []

    def render_frame(self, game: GameBase, events: list[Event] | None, players: tuple[str, str]) -> np.ndarray:
        """Render `game` as a new RGB array. `events` is None if they are unknown, as at the start of a game."""
        if events is None or self._timeline is None:
            self._timeline = build_timeline(game)
            self._keyframe = self._timeline.keyframes[0]
        elif events:
            previous = self._timeline.copy()
            self._timeline.add_step(build_step(game, events))
            self._keyframe = self._timeline.merge_since(previous)
        scene = compose_scene(self._layout, self._keyframe, players)
        if scene != self._scene:  # About half of all decisions leave the scene unchanged.
            self._scene, self._frame = scene, self._rasterizer.rasterize(scene)
        return self._frame.copy()
