"""A desktop window that shows frames."""

import os

import numpy as np

from flyer_env.support.errors import FlyerError

from ..scene.layout import HEIGHT, WIDTH

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame


class Window:
    """A pygame window limited to `fps` frames per second. After the user closes it, frames are discarded."""

    def __init__(self, fps: int) -> None:
        try:
            pygame.display.init()
            self._window: pygame.Window | None = pygame.Window("flyer-env", (WIDTH, HEIGHT))
        except pygame.error as error:
            raise FlyerError(f"cannot open a window ({error}); try render_mode='rgb_array'") from None
        self._clock, self._fps = pygame.time.Clock(), fps

    def show_frame(self, frame: np.ndarray) -> None:
        """Display the RGB array `frame`, and wait for the frame interval."""
        if any(event.type == pygame.WINDOWCLOSE and event.window is self._window for event in pygame.event.get()):
            self.close()
        if self._window is not None:
            self._window.get_surface().blit(pygame.image.frombuffer(frame.data, (WIDTH, HEIGHT), "RGB"))
            self._window.flip()
            self._clock.tick(self._fps)

    def close(self) -> None:
        """Destroy the window if it is open."""
        if self._window is not None:
            self._window.destroy()
            self._window = None
