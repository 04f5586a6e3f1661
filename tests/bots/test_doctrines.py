import dataclasses
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from flyer_agents import match
from flyer_agents.arena.execution.games import Games
from flyer_env import FlyerError, Game, PlayerError, Scenario, load_player, load_scenario
from flyer_env.bots import get_player_name
from flyer_env.rules import RULE_SETS, get_rule_set

POLICY = Path(__file__).parent.parent / "stored" / "data" / "run-v1"
RULES_WITH_TIMING = [rules for rules in RULE_SETS if get_rule_set(rules).skills.timing]


def record_decisions(player, scenario, decisions, games=6):
    """Return the round, the chosen option's preview and all options' previews at each of side 0's `decisions`."""
    scenario, decisions_made = load_scenario(scenario), []
    players = load_player(player, 0), load_player("greedy")
    played = Games(scenario, players, np.zeros(games, int), range(games), keep_actions=True).play_to_end()
    for seed, actions in enumerate(played.get_actions()):
        game = Game(scenario, seed)
        for action in actions:
            if game.side == 0 and game.decision in decisions:
                previews = {option.action: option.preview for option in game.options()}
                decisions_made.append((game.round, previews[action], [*previews.values()]))
            game.step(action)
    return decisions_made


@pytest.mark.parametrize(
    ("player", "scenario"),
    [(player, "sortie/duel") for player in ("helpers.own_bots:First", POLICY, "search,rollouts=12")]
    + [("random", f"{rules}/skirmish") for rules in RULES_WITH_TIMING],
)
@pytest.mark.parametrize("entry", ["early", "late", "3", "never"])
def test_flyers_wait_for_their_round_and_then_enter(player, scenario, entry):
    scenario_data = load_scenario(scenario)
    entry_round = {"early": 1, "late": scenario_data.spec.rounds // 2 + 1, "3": 3, "never": 99}[entry]
    decisions_made = record_decisions(
        f"{player},entry={entry}", scenario_data, scenario_data.rule_set.skills.timing, games=2
    )
    waited = [
        (round_ < entry_round, bool(taken["declines"]))
        for round_, taken, offered in decisions_made
        if taken["role_flyer"] and {one["declines"] for one in offered} == {0, 1}
    ]
    assert waited
    assert all(early == declined for early, declined in waited)


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_route_avoid_has_less_threat_and_route_direct_more_damage(rules):
    def compute_mean(route, *features):
        return np.mean(
            [sum(taken[name] for name in features) for _, taken, _ in decisions_made[route] if taken["role_flyer"]]
        )

    decisions = get_rule_set(rules).skills.routing
    decisions_made = {
        route: record_decisions(f"random,route={route}", f"{rules}/skirmish", decisions)
        for route in ("avoid", "direct")
    }
    assert compute_mean("avoid", "threat", "overwatch_risk") < compute_mean("direct", "threat", "overwatch_risk")
    damage = "ground_damage", "air_damage", "bomb_damage"
    assert compute_mean("avoid", *damage) < compute_mean("direct", *damage)


def test_massed_flak_deploys_closer_than_spread_flak():
    def compute_mean_gap(doctrine):
        gaps = []
        for seed in range(10):
            game, player = Game("sortie/skirmish", seed), load_player(f"random,flak={doctrine}", seed)
            while not game.round:
                game.step(player.act(game.view()))
            first, second = (unit.position for unit in game.units.values() if unit.name in ("A5 flak", "A6 flak"))
            gaps.append(np.hypot(*np.subtract(first, second)))
        return np.mean(gaps)

    assert compute_mean_gap("massed") < 15 < 25 < compute_mean_gap("spread")


def test_doctrines_change_only_their_own_decisions():
    game, changed = Game("sortie/skirmish", 0), set()
    plain, with_doctrines = (
        load_player(f"random{doctrines}", 3) for doctrines in ("", ",entry=2,route=avoid,flak=massed")
    )
    while not game.over:
        own, action = plain.act(game.view()), with_doctrines.act(game.view())
        if own != action:
            preview = game.options()[0].preview
            changed.add((game.decision, "flyer" if preview["role_flyer"] else "flak" * int(preview["role_flak"])))
        game.step(action)
    assert changed == {("entry", "flyer"), ("leg", "flyer"), ("turn", "flyer"), ("deploy", "flak")}


def test_a_doctrine_applies_to_an_envs_opponent():
    env = gymnasium.make("flyer_env:Flyer-v0", scenario="sortie/duel", opponent="scripted,entry=never", seat=0)
    (observation, info), over = env.reset(seed=0), False
    on_table = load_scenario("sortie/duel").rule_set.features["units"].names.index("on_table")
    while not over:
        assert not observation["units"][3, on_table]  # The enemy's bomber.
        observation, _, over, _, info = env.step(int(np.argmax(info["action_mask"])))


def test_entry_is_rejected_where_the_dice_decide_it():
    scenario = Scenario("diced", load_scenario("sortie/duel").spec)
    rules = scenario.rule_set
    vars(scenario)["rule_set"] = dataclasses.replace(rules, skills=rules.skills._replace(timing=()))
    for scenario_data in (scenario, *(f"{rules}/skirmish" for rules in RULE_SETS if rules not in RULES_WITH_TIMING)):
        with pytest.raises(FlyerError, match=r"^scripted-v1,entry=late: `entry` does not apply"):
            match("scripted,entry=late", "random", scenario_data, 2)


@pytest.mark.parametrize("bot", ["Raises", "Illegal", "ReturnsTheOption"])
def test_a_wrapped_bots_fault_reports_its_own_file(bot):
    with pytest.raises(PlayerError, match=r"own_bots\.py, line"):
        match(f"helpers.own_bots:{bot},route=direct", "random", "sortie/duel", 2)


def test_the_name_lists_the_doctrines_and_invalid_ones_are_rejected():
    assert get_player_name(load_player("Scripted, Route=AVOID, entry=2")) == "scripted-v1,entry=2,route=avoid"
    for setting, message in (("entry=0", "a round from 1"), ("flak=mass", "'massed'"), ("rout=avoid", "'route'")):
        with pytest.raises(FlyerError, match=message):
            load_player(f"scripted,{setting}")
