"""Deployment, and starting in Reserve."""

import math

import pytest
from helpers.sortie import (
    ADVANCE,
    FIRST_FIRE,
    MARCH,
    SortieGame,
    build_sortie_scenario,
    make_flyer,
    make_infantry,
    make_vehicle,
)
from helpers.tabletop import DECLINE, ScriptedGame, approx_position, make_rectangle

ENEMY = {"enemy": make_vehicle((44, 44))}


@pytest.mark.parametrize(("winner", "placed"), [(0, ["a1", "b1", "a2", "a3"]), (1, ["b1", "a1", "a2", "a3"])])
def test_cd_the_sides_alternate_from_the_winner_of_the_roll_off(winner, placed):
    play = SortieGame(
        {"a1": make_vehicle(), "a2": make_infantry(), "a3": make_vehicle()},
        {"b1": make_vehicle()},
        deploys_first=winner,
    )
    assert play.finish_round().get_event_units("place") == placed


def test_cd_a_tied_roll_off_is_rolled_again():
    play = ScriptedGame(build_sortie_scenario({"a": make_vehicle()}, {"b": make_vehicle()}), dice=[3, 3, 6, 6, 2, 4])
    assert (play.game.side, play.game.scripted_dice) == (1, ())


def test_cd_a_player_chooses_which_detachment_to_place_and_where():
    play = SortieGame({"tank": make_vehicle(), "flak": make_vehicle(), "jet": make_flyer()}, ENEMY)
    assert (play.game.decision, play.offered_units) == ("deploy_unit", ["tank", "flak"])
    play.choose(unit="flak").choose(to=(47.4, 8.4))
    assert (play["flak"].position, play["flak"].heading, play["tank"].position) == ((47.4, 8.4), 0, None)


@pytest.mark.parametrize(("side", "nearest", "furthest"), [(0, 1.5, 7.5), (1, 40.5, 46.5)])
def test_cd_the_offered_positions_fill_the_own_zone_and_no_more(side, nearest, furthest):
    play = SortieGame({"a": make_infantry(models=6)}, {"b": make_infantry(models=6)}, deploys_first=side)
    xs, ys = zip(*play.destinations.values(), strict=True)
    assert (min(xs), max(xs), min(ys), max(ys)) == approx_position((1.5, 46.5, nearest, furthest))
    assert len(set(play.destinations.values())) == 80


def test_cd_nothing_deploys_on_a_friend_on_impassable_terrain_or_in_an_engagement_zone():
    armies = {"new": make_vehicle(), "friend": make_vehicle((10, 4))}, {"enemy": make_vehicle((20, 4))}
    destinations = SortieGame(*armies, terrain=[make_rectangle("impassable", 30, 0, 48, 9)]).destinations.values()
    assert 1.2 <= min(math.dist(destination, (10, 4)) for destination in destinations) < 2.2
    assert min(math.dist(destination, (20, 4)) for destination in destinations) >= 2.2
    assert max(x for x, _ in destinations) <= 29.4


def test_cd_a_placed_unit_starts_where_the_scenario_says_and_is_not_deployed():
    play = SortieGame({"pinned": make_vehicle((13, 31), heading=67.5)}, ENEMY)
    assert (play["pinned"].position, play["pinned"].heading) == ((13, 31), 67.5)
    assert (play["enemy"].heading, play.game.decision) == (180, "order")


def test_s1_flyers_start_in_reserve_and_ground_units_on_the_board():
    play = SortieGame({"jet": make_flyer(), "tank": make_vehicle()}, ENEMY).finish_round()
    assert (play["jet"].in_reserve, play["jet"].position) == (True, None)
    assert (play["tank"].in_reserve, play.get_event_units("place")) == (False, ["enemy", "tank"])


def test_s1_is_overridden_by_a_scenario_that_places_a_flyer():
    jet = SortieGame({"jet": make_flyer((20, 20))}, ENEMY)["jet"]
    assert (jet.in_reserve, jet.airborne, jet.position) == (False, True, (20, 20))


def test_ch_a_unit_with_nowhere_to_deploy_waits_in_reserve_and_enters_later():
    # The zone holds two discs only if the first stands to one side.
    play = SortieGame(
        {"first": make_vehicle(), "second": make_vehicle()},
        {"enemy": make_vehicle((1.5, 40))},
        table=[3, 48],
        deployment_depth=1.2,
    )
    play.choose(unit="first").step(9)
    assert (play.game.round, play["second"].in_reserve) == (1, True)
    play.give_orders().advance_until("move", "first").step(32).advance_until("entry", "second").step(7)
    assert play["second"].position == approx_position((1.5, 0.6))


def test_ch_a_unit_with_nowhere_to_enter_waits_in_reserve_while_a_flyer_comes_in():
    army = {"tank": make_vehicle(reserve=True), "jet": make_flyer()}
    play = SortieGame(army, ENEMY, terrain=[make_rectangle("impassable", 0, 0, 48, 3)])
    play.give_orders().choose(unit="tank")
    assert (play["tank"].in_reserve, play.get_event_units("reserve")) == (True, ["tank"])
    assert play.fly_unit("jet")["jet"].position == (24, 0.75)


def test_ch_a_ground_unit_enters_only_from_its_own_edge_and_then_moves():
    play = SortieGame({"tank": make_vehicle(reserve=True)}, ENEMY).give_orders()
    assert play.actions == [*range(15), DECLINE]
    assert play.step(7).move_unit("tank", (24, 6.6))["tank"].position == approx_position((24, 6.6))


@pytest.mark.parametrize("orders", [["advance", "march"], ["first fire", "march"], ["first fire", "advance", "march"]])
def test_ch_a_ground_unit_in_reserve_advances_or_marches_whatever_the_flyer_rules(orders):
    play = SortieGame(
        {"tank": make_vehicle(reserve=True), "jet": make_flyer()}, ENEMY, flyer_rules={"reserve_orders": orders}
    )
    assert play.get_legal_orders("tank") == [ADVANCE, MARCH]
    assert (FIRST_FIRE in play.get_legal_orders("jet")) == ("first fire" in orders)
