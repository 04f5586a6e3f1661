import numpy as np
import pytest

from flyer_agents import match
from flyer_env import FlyerError, Game, load_player
from flyer_env.bots import get_player_name, search
from flyer_env.bots.rollouts import compute_rollout_leads
from flyer_env.rules import RULE_SETS


@pytest.mark.slow
def test_search_beats_scripted():
    assert match("search", "scripted", "sortie/duel", 60).interval[0] > 0.5


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize(("settings", "budget"), [("", 256), (",rollouts=12,options=96,horizon=2", 12)])
def test_search_stays_within_its_budget_and_plays_legal_actions(rules, settings, budget, monkeypatch):
    rollout_counts, game = [], Game(f"{rules}/skirmish", 0)
    players = load_player(f"search{settings}", 0), load_player("scripted", 0)

    def count_rollouts(*arguments):
        leads = compute_rollout_leads(*arguments)
        rollout_counts[-1] += leads.size
        assert np.isfinite(leads).all()
        return leads

    monkeypatch.setattr(search, "compute_rollout_leads", count_rollouts)
    for step in range(10**6):
        rollout_counts.append(0)
        game.step(players[step % 12 > 0].act(game.view()))
        if game.over:
            break
    assert 0.9 * budget < max(rollout_counts) <= budget


def test_rollouts_are_independent_of_the_real_dice_and_hidden_orders():
    game, scripted = Game("sortie/skirmish", 0), load_player("scripted", 0)
    while game.decision != "order":
        game.step(scripted.act(game.view()))
    first = game.side
    while game.side == first:
        game.step(scripted.act(game.view()))
    duplicates, rng_states = [game.imagine(seed) for seed in (1, 2)], np.arange(8, dtype=np.uint64)
    assert duplicates[0].to_dict()["units"] != duplicates[1].to_dict()["units"]
    one, other = (
        compute_rollout_leads(duplicate.view(), np.array([1, 2, 1]), rng_states, 1, 24) for duplicate in duplicates
    )
    assert one.tolist() == other.tolist()
    assert one[0].tolist() == one[2].tolist() != one[1].tolist(), "options share their dice"
    assert len(set(one[0])) > 1


def test_the_name_includes_the_version_and_settings():
    assert get_player_name(load_player("search,rollouts=256")) == "search-v1"
    assert get_player_name(load_player("search,horizon=2,rollouts=64")) == "search-v1,rollouts=64,horizon=2"


@pytest.mark.parametrize("setting", ["rollouts=0", "rollouts=many", "rollouts=99999999", "options=1", "horizon="])
def test_invalid_settings_are_rejected(setting):
    with pytest.raises(FlyerError, match="must be an integer from"):
        load_player(f"search,{setting}")
