"""Entering from Reserve, flying, and what a flyer is to those on the ground."""

import math

import pytest
from helpers.sortie import (
    CHARGE,
    FIRST_FIRE,
    MID_EDGE,
    SortieGame,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position, make_circle, make_rectangle

ENEMY = {"enemy": make_vehicle((44, 44))}


@pytest.mark.parametrize(("models", "radius"), [(1, 0.75), (2, 1.5)])
@pytest.mark.parametrize("side", [0, 1])
def test_s4_a_flyer_enters_with_its_rear_on_its_own_edge_or_on_a_side_edge_within_8(side, models, radius):
    armies = [{"jet": make_flyer(models=models)}, {"enemy": make_vehicle((24, 24))}]
    play = SortieGame(*(armies[::-1] if side else armies)).give_orders(initiative=side).advance_until("entry")
    rear_points = []
    for action in play.destinations:
        game = play.game.clone()
        game.step(action)
        jet = game.units[play.ids["jet"]]
        (x, y), angle = jet.position, math.radians(jet.heading)
        x, y = round(x - radius * math.sin(angle), 2), round(y - radius * math.cos(angle), 2)
        rear_points.append((48 - x, 48 - y) if side else (x, y))
    own_edge = [x for x, y in rear_points if y == 0]
    assert (min(own_edge), max(own_edge)) == (radius, 48 - radius)
    assert {rear for rear in rear_points if rear[1] != 0} == {(0, 4), (0, 8), (48, 4), (48, 8)}


def test_s4_a_flyer_stays_off_the_board_until_it_is_activated():
    play = (
        SortieGame({"tank": make_vehicle((10, 5)), "jet": make_flyer()}, ENEMY)
        .give_orders()
        .advance_until("move", "enemy")
    )
    assert play["jet"].position is None
    assert play.advance_until("entry", "jet").step(MID_EDGE)["jet"].position == (24, 0.75)


def test_s5_the_first_leg_is_straight_ahead_for_any_twelfth_of_the_move():
    play = SortieGame({"jet": make_flyer()}, ENEMY).give_orders().step(MID_EDGE)
    assert play.destinations == {leg: approx_position((24, 0.75 + 2 * leg)) for leg in range(13)}


@pytest.mark.parametrize("leg", [0, 5, 11])
def test_s5_the_turn_is_at_most_90_degrees_and_the_rest_of_the_move_is_straight(leg):
    play = SortieGame({"jet": make_flyer(move=12)}, ENEMY).give_orders().step(MID_EDGE).step(leg)
    expected = {}
    for sixths in range(7):
        for turn in range(9):
            angle, distance = math.radians(22.5 * turn - 90), (12 - leg) * sixths / 6
            end = (24 + distance * math.sin(angle), 0.75 + leg + distance * math.cos(angle))
            expected[9 * sixths + turn] = approx_position(end)
    assert play.destinations == expected


def test_s5_the_turn_may_come_at_the_very_end():
    play = SortieGame({"jet": make_flyer()}, ENEMY).give_orders().fly_unit("jet", leg=12, turn=-90)
    assert (play["jet"].position, play["jet"].heading) == ((24, 24.75), 270)


def test_s5_there_is_no_second_turn_even_with_movement_left():
    play = SortieGame({"jet": make_flyer()}, ENEMY).give_orders().fly_unit("jet", leg=3, turn=90, second_leg=1)
    assert (play["jet"].position, play["jet"].heading) == ((27, 6.75), 90)
    assert play.finish_round().decision_history.count("turn") == 1


def test_s5_a_flyer_does_not_fly_off_the_board():
    play = SortieGame({"jet": make_flyer((24, 40))}, ENEMY).give_orders()
    assert play.actions == [0, 1, 2, 3]
    assert max(y for _, y in play.step(3).destinations.values()) <= 47.25


@pytest.mark.parametrize(
    ("enemy_at", "terrain"),
    [
        ((24, 16), []),
        ((44, 44), [make_rectangle("impassable", 0, 15, 48, 17)]),
        ((44, 44), [make_rectangle("difficult", 0, 15, 48, 17)]),
    ],
)
def test_s6_a_flyer_passes_over_what_stops_or_slows_a_vehicle(enemy_at, terrain):
    enemy = {"enemy": make_vehicle(enemy_at)}
    assert SortieGame({"jet": make_flyer((24, 10), move=12)}, enemy, terrain=terrain).give_orders().can_reach((24, 22))
    assert (
        not SortieGame({"tank": make_vehicle((24, 10), move=12)}, enemy, terrain=terrain)
        .give_orders()
        .can_reach((24, 22))
    )


def test_s6_a_flyer_may_end_over_impassable_terrain_and_a_vehicle_may_not():
    obstacle = [make_circle("impassable", 24, 22, 3)]
    play = (
        SortieGame({"jet": make_flyer((24, 10), move=12)}, ENEMY, terrain=obstacle)
        .give_orders()
        .fly_unit("jet", leg=12)
    )
    assert play["jet"].position == (24, 22)
    assert play.finish_round()["jet"].models == 1
    assert (
        not SortieGame({"tank": make_vehicle((24, 10), move=12)}, ENEMY, terrain=obstacle)
        .give_orders()
        .can_reach((24, 22))
    )


@pytest.mark.parametrize(("kind", "is_reachable"), [(make_flyer, True), (make_vehicle, False)])
@pytest.mark.parametrize("end", [(24, 14), (24, 16), (24, 22)], ids=["beside", "on top", "through"])
def test_s11_others_end_beside_a_flyer_or_on_it_or_move_through_it(kind, is_reachable, end):
    move = end[1] - 10
    play = SortieGame({"mover": make_vehicle((24, 10), move=move)}, {"other": kind((24, 16))}).give_orders()
    assert play.can_reach(end) == is_reachable


@pytest.mark.parametrize(("kind", "is_reachable"), [(make_flyer, True), (make_vehicle, False)])
def test_s11_friends_may_end_on_a_flyer(kind, is_reachable):
    play = SortieGame({"mover": make_vehicle((24, 10)), "other": kind((24, 16))}, ENEMY).give_orders()
    assert play.advance_until("move", "mover").can_reach((24, 16)) == is_reachable


@pytest.mark.parametrize(("kind", "targets"), [(make_flyer, []), (make_vehicle, ["other"])])
def test_s11_a_flyer_cannot_be_charged(kind, targets):
    play = SortieGame({"mover": make_vehicle((24, 10))}, {"other": kind((24, 16))}).give_orders(mover=CHARGE)
    assert play.offered_targets == targets


@pytest.mark.parametrize(("kind", "engaged"), [(make_flyer, False), (make_vehicle, True)])
def test_s11_a_charge_that_ends_beside_a_flyer_neither_engages_nor_pins_it(kind, engaged):
    enemies = {"victim": make_vehicle((24, 16), wounds=5), "other": kind((25.8, 14.8), make_gun(), wounds=5)}
    play = (
        SortieGame({"mover": make_vehicle((24, 10))}, enemies).give_orders(mover=CHARGE).charge_unit("mover", "victim")
    )
    play.finish_round()
    assert (play.ids["other"] in [fight.target for fight in play.get_events("fight")]) == engaged
    assert bool(play.get_shots("other")) != engaged


def test_s11_a_flyer_that_ends_on_an_enemy_starts_no_fight_and_both_fire():
    play = SortieGame(
        {"jet": make_flyer((24, 10), make_gun())}, {"squad": make_infantry((24, 16), make_gun())}
    ).give_orders()
    play.fly_unit("jet", leg=3).finish_round()
    assert (play.get_events("fight"), play.get_event_units("fire")) == ([], ["jet", "squad"])


@pytest.mark.parametrize(("kind", "need"), [(make_flyer, 4), (make_vehicle, 5)])
def test_s11_a_flyer_in_between_hides_nothing(kind, need):
    play = play_shooting(make_vehicle((24, 10), make_gun()), make_vehicle((24, 20)), enemies={"screen": kind((24, 15))})
    assert play.get_needed_rolls("hit") == [need]


def test_sc_a_flyer_may_stay_in_reserve_and_is_then_finished_for_the_round():
    play = SortieGame({"jet": make_flyer(None, make_gun(range=99)), "tank": make_vehicle((10, 5))}, ENEMY).give_orders()
    play.choose(unit="jet").step(DECLINE).finish_round()
    assert (play.decision_history.count("entry"), play.get_shots(), play["jet"].in_reserve) == (1, [], True)
    assert play.give_orders().fly_unit("jet")["jet"].position == (24, 0.75)


@pytest.mark.parametrize(("stays", "next_unit"), [(True, "tank"), (False, "enemy")])
def test_sc_staying_in_reserve_does_not_pass_the_turn(stays, next_unit):
    play = SortieGame({"jet": make_flyer(), "tank": make_vehicle((10, 5))}, ENEMY).give_orders().choose(unit="jet")
    play = play.step(DECLINE) if stays else play.fly_unit("jet")
    assert set(play.offered_units) == {next_unit}


def test_sc_the_turn_passes_if_the_side_has_nothing_else_to_activate():
    play = SortieGame({"jet": make_flyer(), "tank": make_vehicle((10, 5))}, ENEMY).give_orders(tank=FIRST_FIRE)
    assert set(play.step(DECLINE).offered_units) == {"enemy"}
