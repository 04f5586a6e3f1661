"""Adapters that present the game through other libraries' interfaces."""

from .episodes import Episodes
from .settings import RENDER_FPS, build_observation_space, validate_choice
from .vector_mixin import VectorEnvMixin

__all__ = ["RENDER_FPS", "Episodes", "VectorEnvMixin", "build_observation_space", "validate_choice"]
