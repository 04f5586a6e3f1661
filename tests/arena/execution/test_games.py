import numpy as np
import pytest

from flyer_agents.arena.execution.games import Games
from flyer_env import Game, load_player, load_scenario
from flyer_env.bots.weighted import WeightedPlayer
from flyer_env.rules import RULE_SETS


class UncompiledWeightedPlayer(WeightedPlayer):
    """A subclass, so neither the driver nor the arena's kernel selects its actions."""


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("other", ["scripted-v1", "greedy", "random"])
def test_compiled_and_python_players_play_identical_replayable_games(rules, other):
    scenario, seats, seeds = load_scenario(f"{rules}/skirmish"), np.arange(12) % 2, range(12)
    players = load_player("scripted"), load_player(other)
    python_games = Games(scenario, (UncompiledWeightedPlayer("scripted-v1"), players[1]), seats, seeds).play_to_end()
    recorded_games = Games(scenario, players, seats, seeds, keep_actions=True).play_to_end()
    driver_games = Games(scenario, players, seats[5:], seeds[5:]).play_to_end()
    assert python_games.get_outcomes().lead.tolist() == recorded_games.get_outcomes().lead.tolist()
    assert python_games.get_outcomes().lead[5:].tolist() == driver_games.get_outcomes().lead.tolist()
    game = Game(scenario, 11)
    for action in recorded_games.get_actions()[11]:
        game.step(action)
    assert game.over
    assert game.score[1] - game.score[0] == pytest.approx(recorded_games.get_outcomes().lead[11], abs=1e-4)
