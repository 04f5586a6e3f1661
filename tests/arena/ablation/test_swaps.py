import numpy as np
import pytest

from flyer_agents.arena.ablation.swaps import DAMAGE_FEATURES, SKILLS, SkillSwap
from flyer_env import Game, load_player
from flyer_env.rules import RULE_SETS, get_rule_set


def iterate_swapped_decisions(skill, substitute, rules, base="champion,level=easy", games=2):
    """Yield (game, previews by action, base action, action after the swap) for each decision of side A."""
    player, other = load_player(base, 0), load_player("greedy", 0)

    class FixedActionPlayer:
        def act(self, view):
            return base_action

    swap = SkillSwap(skill, substitute, FixedActionPlayer())
    for seed in range(games):
        game = Game(f"{rules}/skirmish", seed)
        while not game.over:
            action = base_action = (other if game.side else player).act(game.view())
            if game.side == 0:
                action = swap.act(game.view())
                yield game, {option.action: option.preview for option in game.options()}, base_action, action
            game.step(action)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_naive_timing_activates_flyers_first(rules):
    override_count = 0
    for game, options, base_action, action in iterate_swapped_decisions("timing", "naive", rules, "random"):
        override_count += base_action != action
        taken = options[action]
        if game.decision == "activate":
            assert taken["role_flyer"] == max(preview["role_flyer"] for preview in options.values())
        elif taken["role_flyer"] and game.decision in get_rule_set(rules).skills.timing:
            assert not taken["declines"]
        elif "leaves" in taken and game.decision == "flight":
            assert taken["leaves"] == min(preview["leaves"] for preview in options.values())
        else:
            assert base_action == action
    assert override_count


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_naive_route_does_the_most_damage_and_nothing_else_changes(rules):
    def is_route(preview):
        waits = preview["declines"] and game.decision == "entry"
        return not (waits or preview.get("leaves") or (rules == "dogfight" and preview["cargo"]))

    override_count = 0
    for game, options, base_action, action in iterate_swapped_decisions("routing", "naive", rules):
        override_count += base_action != action
        if (
            game.decision in get_rule_set(rules).skills.routing
            and options[base_action]["role_flyer"]
            and is_route(options[base_action])
        ):
            damage = {
                key: sum(preview[name] for name in DAMAGE_FEATURES)
                for key, preview in options.items()
                if is_route(preview)
            }
            assert damage[action] == pytest.approx(max(damage.values()), abs=1e-3)
        else:
            assert base_action == action
    assert override_count


@pytest.mark.parametrize(("rules", "flak_count"), [("sortie", 2), ("zoom", 2), ("dogfight", 3)])
def test_naive_flak_is_evenly_spaced(rules, flak_count):
    x_positions = []
    for game, options, base_action, action in iterate_swapped_decisions("placement", "naive", rules, games=1):
        if game.decision == "deploy" and options[base_action]["role_flak"]:
            x_positions.append(options[action]["x"])
        else:
            assert base_action == action
    assert sorted(x_positions) == pytest.approx((2 * np.arange(flak_count) + 1) / flak_count - 1, abs=0.15)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("skill", SKILLS)
def test_the_scripted_substitute_overrides_other_players_but_not_scripted(rules, skill):
    assert any(
        base_action != action
        for *_, base_action, action in iterate_swapped_decisions(skill, "scripted", rules, "random")
    )
    steps = [*iterate_swapped_decisions(skill, "scripted", rules, "scripted", games=1)]
    assert np.mean([base_action == action for *_, base_action, action in steps]) > 0.9  # The rest are ties.
