import numpy as np
import pytest

from flyer_agents import match
from flyer_env import Game, builtin_scenarios, load_player
from flyer_env.rules import RULE_SETS

GAUNTLETS = [name for name in builtin_scenarios() if name.endswith("gauntlet")]


@pytest.mark.parametrize("scenario", [name for name in builtin_scenarios() if name not in GAUNTLETS])
@pytest.mark.parametrize(("opponent", "min_score"), [("random", 0.98), ("greedy", 0.7)])
def test_scripted_beats_the_simpler_bots(scenario, opponent, min_score):
    assert match("scripted", opponent, scenario, 400).score >= min_score


@pytest.mark.parametrize("scenario", GAUNTLETS)
@pytest.mark.parametrize("opponent", ["random", "greedy"])
def test_scripted_beats_the_simpler_bots_on_held_out_scenarios(scenario, opponent, request):
    if (scenario, opponent) == ("dogfight/gauntlet", "greedy"):
        reason = "scripted-v1 is frozen, and was tuned on the previews of rules version 1; here it only draws level"
        request.applymarker(pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True))
    assert match("scripted", opponent, scenario, 400).verdict == 1


@pytest.mark.parametrize("player", ["random", "scripted"])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_neither_seat_wins_a_mirror_match(rules, player):
    assert match(player, player, f"{rules}/skirmish", 3000).armies[0].score == pytest.approx(0.5, abs=0.04)


def test_greedy_maximises_expected_damage():
    game, player, nontrivial_decision_count = Game("sortie/skirmish", seed=0), load_player("greedy", seed=0), 0
    while not game.over:
        kinds = ("ground_damage", "air_damage", "bomb_damage", "fight")
        damage = {option.action: sum(option.preview[kind] for kind in kinds) for option in game.options()}
        action = player.act(game.view())
        assert damage[action] == pytest.approx(max(damage.values()), abs=1e-5)
        nontrivial_decision_count += len(set(damage.values())) > 1
        game.step(action)
    assert nontrivial_decision_count > 20


def test_random_samples_legal_actions_uniformly():
    game, player = Game("sortie/skirmish", seed=0), load_player("random", seed=0)
    counts = np.bincount([player.act(game.view()) for _ in range(3000)], minlength=96)
    assert counts / 3000 == pytest.approx(game.mask / game.mask.sum(), abs=0.03)
