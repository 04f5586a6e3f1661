"""Both sides of a game, through PettingZoo's turn-based interface."""

from typing import Any, override

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from flyer_env.scenario import ScenarioSource
from flyer_env.simulation import ACTION_COUNT, Game
from flyer_env.support.names import DEFAULT_SCENARIO

from .episodes import Episodes
from .rendering import RenderingMixin
from .settings import AGENTS, RENDER_METADATA, build_observation_space, validate_choice, validate_options


class FlyerAECEnv(RenderingMixin, AECEnv):
    """The agent `player_n` has seat n, and may act several times in a row. See docs/environment.md."""

    metadata = RENDER_METADATA | {"name": "flyer_v0", "is_parallelizable": False}

    def __init__(
        self,
        scenario: ScenarioSource = DEFAULT_SCENARIO,
        previews: bool = True,
        reward: str = "result",
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
    ) -> None:
        self._episodes = Episodes(scenario, 1, 0, previews, reward, on_illegal)
        self.scenario = self._episodes.scenario
        self._set_render_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(ACTION_COUNT) for agent in AGENTS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=build_observation_space(self.scenario, previews),
                action_mask=spaces.Box(0, 1, (ACTION_COUNT,), np.int8),
            )
            for agent in AGENTS
        }

    @property
    def game(self) -> Game:
        """A copy of the game in progress."""
        return self._episodes.copy_game(0)

    @override
    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    @override
    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    @override
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.reset(self._episodes.all_games, [seed], validate_options(options, ("position",)))
        self.agents = list(AGENTS)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self._update_agent_results(0.0)

    @override
    def step(self, action: Any) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in progress: call reset()")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self._episodes.step_one(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._update_agent_results(self._episodes.rewards.item(0))

    def _update_agent_results(self, reward: float) -> None:
        episodes = self._episodes
        over = episodes.over.item(0)
        self.agent_selection = AGENTS[episodes.sides.item(0)]
        self.rewards = dict(zip(AGENTS, (reward, 0 - reward), strict=True))
        self.terminations, self.truncations = dict.fromkeys(AGENTS, over), dict.fromkeys(AGENTS, False)
        info = episodes.get_info(0)
        self.infos: dict[str, dict[str, Any]] = {
            agent: info | {"action_mask": self._get_mask(agent), "seat": seat, "score": info["score"].copy()}
            for seat, agent in enumerate(AGENTS)
        }
        self._accumulate_rewards()
        self._update_window()

    def _is_acting(self, agent: str) -> bool:
        return agent == AGENTS[self._episodes.sides.item(0)]

    def _get_mask(self, agent: str) -> np.ndarray:
        if self._is_acting(agent) and not self._episodes.over.item(0):
            return self._episodes.get_mask(0).view(np.int8)
        return np.zeros(ACTION_COUNT, np.int8)

    @override
    def observe(self, agent: str) -> dict[str, Any]:
        if self.agents and self._is_acting(agent):
            observation = self._episodes.observe_one(0)
        else:
            game, is_acting = self.game, self._is_acting(validate_choice("agent", agent, AGENTS))
            observation = game.observe() if is_acting else game.observe_waiting()
        return {"observation": observation, "action_mask": self._get_mask(agent)}

    @override
    def render(self) -> Any:
        return self._render()

    @override
    def close(self) -> None:
        self._close_window()
