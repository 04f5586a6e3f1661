import pytest

from flyer_agents import sweep
from flyer_agents.arena.variations import vary_scenario
from flyer_env import load_player, load_scenario

DUEL = "sortie/duel"


@pytest.mark.parametrize("side", "AB")
def test_more_flak_helps_the_army_that_brings_it(side):
    no_flak, one_flak, three_flak = sweep("count.flak", [0, 1, 3], DUEL, 300, army=side).results
    assert no_flak.score.score < one_flak.score.score < three_flak.score.score
    assert (one_flak.score.verdict, three_flak.change.within_noise, no_flak.change) == (0, False, None)
    assert three_flak.points == ((370, 210) if side == "A" else (210, 370))


def test_a_stat_line_changes_for_the_chosen_army_alone():
    def get_bomb_dice(seats):
        spec = vary_scenario(load_scenario(DUEL), "Weapons.Bomb Bay.dice", 9, seats).spec
        return [spec.weapons[spec.units[army[0].unit].weapons[0]].dice for army in spec.armies]

    assert [*map(get_bomb_dice, [(0,), (1,), (0, 1)])] == [[9, 5], [5, 9], [9, 9]]


def test_an_equivalent_value_gives_zero_change():
    result = sweep("units.bomber.traits", ["jink (5+)", "[Jink (5+)]", "none"], DUEL, 200, opponent="greedy")
    assert (result.results[1].change.change, result.results[1].change.within_noise) == (0, True)
    assert result.results[2].scenario["hash"] != result.results[1].scenario["hash"] == result.scenario["hash"]


@pytest.mark.parametrize("player", ["scripted", load_player("scripted")])
def test_a_doctrine_is_swept_for_the_player_alone(player):
    early, never = sweep("entry", ["early", "never"], DUEL, 200, player=player).results
    assert never.score.score < 0.2 < 0.4 < early.score.score
    assert [description["version"] for description in never.players] == ["scripted-v1,entry=never", "scripted-v1"]
