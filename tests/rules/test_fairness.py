"""A mirrored scenario gives neither seat an advantage."""

import numpy as np
import pytest
from helpers.random_games import generate_random_scenario, iterate_decisions, sample_actions

from flyer_env import Batch, Game
from flyer_env.core.event_log import MAX_SCRIPT
from flyer_env.rules import RULE_SETS

pytestmark = pytest.mark.parametrize("rules", RULE_SETS)


def swap_roll_off_dice(events):
    """Return the dice in `events`, with the two dice of each roll-off swapped."""
    dice = []
    for event in events:
        if event.kind == "roll_off" and event.side == 1:
            dice.insert(-1, event.value)
        elif event.kind == "roll_off" or event.kind.endswith("_roll"):
            dice.append(event.value)
    return dice


@pytest.mark.parametrize("seed", range(40))
def test_cg_with_the_roll_offs_swapped_the_other_seat_sees_and_plays_the_same_game(rules, seed):
    scenario = generate_random_scenario(rules, seed, mirrored=True)
    game = Game(scenario, seed, record=True)
    actions = list(iterate_decisions(game, seed))
    dice, result = swap_roll_off_dice(game.events), (game.score[::-1], game.winner)

    game, mirror = Game(scenario, seed), Game(scenario, seed + 1, dice=dice[:MAX_SCRIPT])
    del dice[:MAX_SCRIPT]
    for action in actions:
        assert (mirror.side, mirror.decision) == (1 - game.side, game.decision)
        assert mirror.mask.tolist() == game.mask.tolist()
        observation, mirror_observation = game.observe(), mirror.observe()
        for key in observation:
            for *row, column in np.argwhere(observation[key] != mirror_observation[key]):
                feature = scenario.rule_set.features[key].names[column]
                values = observation[key][*row, column], mirror_observation[key][*row, column]
                assert values[0] == pytest.approx(values[1], abs=1e-5), f"{game.decision}: {key}{row} {feature}"
        script_capacity = MAX_SCRIPT - len(mirror.scripted_dice)
        mirror.script_dice(dice[:script_capacity])
        del dice[:script_capacity]
        game.step(action)
        mirror.step(action)
    assert (mirror.over, mirror.scripted_dice) == (True, ())
    assert (mirror.score, None if mirror.winner is None else 1 - mirror.winner) == result


def test_cg_dice_decide_who_starts_and_random_players_win_half_their_games_from_each_seat(rules):
    games, total_reward, decided_count = 1000, 0, 0
    for seed in range(7):
        batch = Batch(generate_random_scenario(rules, seed, mirrored=True), games, seed, previews=False, restart=False)
        assert abs(batch.side.sum() - games / 2) < 4 * np.sqrt(games) / 2
        rng = np.random.default_rng(seed)
        while batch.mask.any():
            batch.step(sample_actions(rng, batch.mask))
        results = batch.reward[:, 0]
        assert abs(results.sum()) <= 4 * np.sqrt(np.count_nonzero(results))
        total_reward, decided_count = total_reward + results.sum(), decided_count + np.count_nonzero(results)
    assert decided_count > 1500
    assert abs(total_reward) < 4 * np.sqrt(decided_count)
