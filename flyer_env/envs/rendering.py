"""The rendering that all adapters share."""

from typing import Any

import numpy as np

from flyer_env.bots import get_player_name
from flyer_env.viewer.backends.text import render_text

from .episodes import Episodes
from .settings import AGENTS, RENDER_FPS, RENDER_MODES, validate_choice


class RenderingMixin:
    """Renders an adapter's games as text, as pixels or in a window."""

    render_mode: str | None
    _episodes: Episodes
    _frame_renderer: Any = None  # Created on first use, since matplotlib and pygame are slow to import.
    _window: Any = None

    def _set_render_mode(self, mode: str | None) -> None:
        self.render_mode = validate_choice("render_mode", mode, (None, *RENDER_MODES))
        # All games share one event log, so events can be attributed only if there is one game.
        self._episodes.records_events = mode in ("rgb_array", "human") and self._episodes.games == 1

    def _render(self, index: int = 0) -> str | np.ndarray | None:
        if self.render_mode is None or (self.render_mode == "human" and index):
            return None
        episodes = self._episodes
        if self.render_mode == "ansi":
            return render_text(episodes.copy_game(index))
        if self._frame_renderer is None:
            from flyer_env.viewer.backends.frame_renderer import FrameRenderer

            self._frame_renderer = FrameRenderer(episodes.scenario)
        frame = self._frame_renderer.render_frame(
            episodes.copy_game(index), episodes.take_events(), self._get_player_names(index)
        )
        if self.render_mode == "rgb_array":
            return frame
        if self._window is None:
            from flyer_env.viewer.backends.window import Window

            self._window = Window(RENDER_FPS)
        self._window.show_frame(frame)
        return None

    def _get_player_names(self, index: int) -> tuple[str, str]:
        if (opponent := self._episodes.get_opponent(index)) is None:
            return AGENTS
        name = get_player_name(opponent)
        return (name, "learner") if self._episodes.seats[index] else ("learner", name)

    def _update_window(self) -> None:
        """Render in `"human"` mode, which Gymnasium requires after every step and reset."""
        if self.render_mode == "human":
            self._render()

    def _close_window(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_frame_renderer": None, "_window": None}
