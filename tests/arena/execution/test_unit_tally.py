from collections import Counter

import pytest

from flyer_agents.arena.execution.match_spec import MatchSpec
from flyer_agents.arena.execution.player_spec import PlayerSpec
from flyer_agents.arena.execution.unit_tally import TallyColumn, play_and_tally
from flyer_env import Game, load_scenario
from flyer_env.rules import RULE_SETS


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_tally_by_unit_agrees_with_the_events_of_each_game(rules):
    scenario, pilot = load_scenario(f"{rules}/skirmish"), PlayerSpec.from_source("scripted")
    [chunk] = MatchSpec(scenario, (pilot, pilot), 6, 0, (0,), paired=False).iterate_chunks()
    points, totals = play_and_tally(chunk)
    games, damage, survival, objectives = (
        chunk.start_games(keep_actions=True).play_to_end(),
        Counter(),
        Counter(),
        [0, 0],
    )
    stat_lines = {unit: scenario.spec.units[kind] for unit, kind in scenario.unit_names.kinds.items()}
    for seed, actions, seat_0_points in zip(games.seeds, games.get_actions(), points, strict=True):
        game = Game(scenario, seed, record=True)
        expected = game.units
        for action in actions:
            game.step(action)
        assert seat_0_points == {0: 1, None: 0.5, 1: 0}[game.winner]
        for event in game.events:
            if event.kind == "wound" and expected[event.source].side != event.side:
                damage[event.source] += stat_lines[event.unit].points / expected[event.unit].wounds
            elif event.kind == "objective":
                objectives[event.side] += scenario.spec.scoring.objective
        survival.update({unit.id: unit.models / expected[unit.id].models for unit in game.units.values()})
    assert sum(damage.values()) > 0
    assert totals[TallyColumn.DAMAGE] == pytest.approx([damage[unit] for unit in range(64)], rel=1e-5)
    assert totals[TallyColumn.SURVIVAL] == pytest.approx([survival[unit] for unit in range(64)])
    assert totals[TallyColumn.OBJECTIVES].reshape(2, -1).sum(axis=1) == pytest.approx(objectives)
