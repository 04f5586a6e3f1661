"""Saving and loading a game at any decision preserves its state."""

import json
import random
from pathlib import Path

import pytest
from helpers.random_games import assert_same_arrays, generate_random_scenario, iterate_decisions, sample_action

from flyer_env import Game, builtin_scenarios, load_scenario
from flyer_env.rules import RULE_SETS, get_rule_set


def reload_through_json(game, **settings):
    return Game.from_dict(json.loads(json.dumps(game.to_dict(), allow_nan=False)), **settings)


def get_status(game):
    return game.side, game.decision, game.round, game.over, game.winner, game.score


def play_with_reloads(game, seed):
    """Play `game` in step with a copy that is reloaded at every decision. Return the decision names visited."""
    reloaded, visited_decisions = game.clone(), set()
    for action in iterate_decisions(game, seed):
        assert reloaded.events == game.events
        game.events.clear()
        reloaded = reload_through_json(reloaded, record=True)
        assert (get_status(reloaded), reloaded.events) == (get_status(game), [])
        assert reloaded.mask.tolist() == game.mask.tolist()
        assert_same_arrays(game.observe(), reloaded.observe(), game.decision)
        if game.decision not in visited_decisions:  # Labels are slow, and follow from what is compared above.
            assert (reloaded.options(), reloaded.units) == (game.options(), game.units)
        visited_decisions.add(game.decision)
        reloaded.step(action)
    assert reloaded.events == game.events
    reloaded = reload_through_json(reloaded)
    assert (get_status(reloaded), reloaded.units, reloaded.options()) == (get_status(game), game.units, [])
    assert reloaded.to_dict() == game.to_dict()
    for side in (0, 1):
        assert_same_arrays(game.observe(side), reloaded.observe(side), "over")
    return visited_decisions


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_random_scenarios_round_trip_at_every_decision(rules):
    visited_decisions = set()
    for seed in [*range(9), *range(10, 19), 25]:  # Seed 25 has a `bomb` decision in `zoom`.
        visited_decisions |= play_with_reloads(Game(generate_random_scenario(rules, seed), seed, record=True), seed)
    assert visited_decisions == set(get_rule_set(rules).decisions)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_maximum_size_armies_round_trip(rules):
    play_with_reloads(Game(generate_random_scenario(rules, 9), 9, record=True), 9)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_default_scenario_round_trips_at_every_decision(rules):
    play_with_reloads(Game(f"{rules}/skirmish", 0, record=True), 0)


def test_unused_scripted_dice_round_trip():
    game = Game("sortie/duel", 0, record=True, dice=[6, 1, *[2, 5, 3] * 10])
    assert game.to_dict()["scripted_dice"] == [2, 5, 3] * 10
    play_with_reloads(game, 0)


@pytest.mark.parametrize("name", builtin_scenarios())
def test_builtin_scenario_is_stored_by_name(name):
    assert Game(name).to_dict()["scenario"] == name


def test_custom_scenario_is_embedded(tmp_path):
    data = load_scenario("sortie/duel").to_dict() | {"rounds": 17}
    file = tmp_path / "duel.yaml"
    file.write_text(json.dumps(data))
    game = Game(file, 0)
    file.unlink()
    assert game.to_dict()["scenario"] == data
    assert reload_through_json(game).scenario.hash == game.scenario.hash


def test_loading_and_playing_do_not_mutate_input():
    data = Game(generate_random_scenario("sortie", 0), 0).to_dict()
    text = json.dumps(data)
    list(iterate_decisions(Game.from_dict(data)))
    assert json.dumps(data) == text


def test_coordinate_near_centre_line_round_trips_exactly():
    width = load_scenario("sortie/duel").spec.table[0]
    scenario = load_scenario("sortie/duel").to_dict()
    scenario["armies"][0][1] |= {"at": [width / 2 + 1e-11, 5]}
    game = Game(scenario, 0)
    assert_same_arrays(game.observe(), reload_through_json(game).observe())


def test_view_does_not_leak_hidden_state_or_rng_state():
    def play_to_side_b_orders(seed, option_index):
        game = Game.from_dict({"scenario": "sortie/skirmish", "round": 1, "seed": seed})
        while game.side == 0:
            game.step(game.options()[option_index].action)
        return game

    games = play_to_side_b_orders(1, 0), play_to_side_b_orders(2, -1)
    first, second = (game.to_dict() for game in games)
    assert first["units"] != second["units"]
    assert first["dice"] != second["dice"]
    views = [game.view() for game in games]
    assert not hasattr(views[0], "to_dict")
    assert views[0].__getstate__() == views[1].__getstate__()
    assert views[0].imagine(5).to_dict() == views[1].imagine(5).to_dict()


@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("data").glob("*.json")), ids=lambda f: f.stem)
def test_stored_positions_load_at_the_same_decision(file):
    """Never regenerate these files: they represent positions that users have saved."""
    stored = json.loads(file.read_text(encoding="utf-8"))
    assert stored["positions"]
    for decision, position in stored["positions"].items():
        game, rng = Game.from_dict(position | {"scenario": stored["scenario"]}), random.Random(0)
        assert (game.decision or "over", game.round) == (decision, position["round"])
        assert list(game.score) == pytest.approx(position["score"])
        assert {unit.name: unit.wounds for unit in game.units.values()} == {
            name: entry.get("wounds", 0) for name, entry in position["units"].items()
        }
        while not game.over:
            game.step(sample_action(rng, game.mask))
