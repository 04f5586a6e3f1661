"""A reinforcement-learning environment for tabletop-wargame aircraft."""

from typing import TYPE_CHECKING, Any

import gymnasium

from .bots import Player, load_player
from .scenario import Scenario, ScenarioError, builtin_scenarios, generate_scenario, load_scenario
from .simulation import Batch, Game, GameBase, Option, View, odds
from .support.errors import FlyerError, IllegalActionError, PlayerError

if TYPE_CHECKING:
    from .envs.aec import FlyerAECEnv

__version__ = "0.1.0"
__all__ = [
    "Batch",
    "FlyerError",
    "Game",
    "IllegalActionError",
    "Option",
    "Player",
    "PlayerError",
    "Scenario",
    "ScenarioError",
    "View",
    "aec_env",
    "builtin_scenarios",
    "generate_scenario",
    "load_player",
    "load_scenario",
    "odds",
]

gymnasium.register(
    "Flyer-v0", entry_point="flyer_env.envs.single:FlyerEnv", vector_entry_point="flyer_env.envs.vector:FlyerVectorEnv"
)


def aec_env(*args: Any, **kwargs: Any) -> "FlyerAECEnv":
    """Create the two-agent PettingZoo environment, importing PettingZoo on first use. See docs/environment.md."""
    from .envs.aec import FlyerAECEnv

    return FlyerAECEnv(*args, **kwargs)


def _render_notebook_svg(game: GameBase) -> str:
    """Render `game` for a notebook, importing the viewer on first use."""
    from .viewer.backends.svg import render_svg

    return render_svg(game)


GameBase._repr_svg_ = _render_notebook_svg
