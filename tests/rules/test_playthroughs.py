"""One whole game of each rule set as text, so that a change to the rules is a readable diff.

To regenerate them: python tests/rules/test_playthroughs.py
"""

import random
from pathlib import Path

import pytest

from flyer_env import Game, load_scenario
from flyer_env.rules import RULE_SETS

SEEDS = {"sortie": 135, "zoom": 2100, "dogfight": 36}
VERSION_1_SEEDS = {"zoom": 123, "dogfight": 36}
RARE_LABELS = {"dogfight": ("load", "Flak")}
EVENTS = {
    "sortie": {"hover", "template"},
    "zoom": {"hover", "template", "embark", "disembark"},
    "dogfight": {"embark", "disembark"},
}


def get_playthrough_path(rules, suffix):
    return Path(__file__).parent / rules / "data" / f"playthrough.{suffix}"


def play_game(rules, seed=None, version=None):
    """Play a random game, half the time choosing among the options that have a target or a rare label."""
    seed, rare_labels = seed or SEEDS[rules], RARE_LABELS.get(rules, ())
    scenario = load_scenario(get_playthrough_path(rules, "yaml"))
    scenario = scenario.with_rules_version(version or scenario.rules_version)
    game, rng = Game(scenario, seed, previews=False, record=True), random.Random(seed)
    lines, event_count = [], 0
    while True:
        lines += [f"    {event.text}" for event in game.events[event_count:]]
        event_count = len(game.events)
        if game.over:
            return game, "\n".join([*lines, f"score {game.score[0]:g} to {game.score[1]:g}", ""])
        options = game.options()
        preferred_options = [
            candidate
            for candidate in options
            if None not in (candidate.unit, candidate.target) or candidate.label.endswith(rare_labels)
        ]
        # Only `random()` is guaranteed to give the same numbers in every version of Python.
        pool = preferred_options if preferred_options and rng.random() < 0.5 else options
        option = pool[int(rng.random() * len(pool))]
        lines.append(f"{'AB'[game.side]} {game.decision}, {len(options)} options: {option.action}, {option.label}")
        game.step(option.action)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_playthrough_is_unchanged(rules):
    assert (
        play_game(rules)[1].splitlines() == get_playthrough_path(rules, "txt").read_text(encoding="utf-8").splitlines()
    )


@pytest.mark.parametrize(("rules", "seed"), VERSION_1_SEEDS.items())
def test_version_1_of_the_rules_still_gives_its_own_playthrough(rules, seed):
    expected = get_playthrough_path(rules, "txt").with_stem("playthrough-v1").read_text(encoding="utf-8")
    assert play_game(rules, seed, version=1)[1].splitlines() == expected.splitlines()


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_playthrough_has_every_decision_and_every_kind_of_shot(rules):
    game, text = play_game(rules)
    assert {event.shot for event in game.events} == {*game.scenario.rule_set.shots, None}
    assert {event.kind for event in game.events} >= {"fight", "objective", "destroyed"} | EVENTS[rules]
    assert all(f" {decision}, " in text for decision in game.scenario.rule_set.decisions)


if __name__ == "__main__":
    for name in RULE_SETS:
        get_playthrough_path(name, "txt").write_text(play_game(name)[1], encoding="utf-8", newline="\n")
