"""The board, detachments and terrain."""

import math

import pytest
from helpers.sortie import (
    ADVANCE,
    CHARGE,
    FIRST_FIRE,
    MARCH,
    STAND_STILL,
    TO_OBJECTIVE,
    SortieGame,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
    play_shooting,
)
from helpers.tabletop import approx_position, make_circle, make_rectangle

DISTANT_ENEMY = {"far_off": make_vehicle((44, 44))}


def advance_to_move(mover, friends=None, enemies=DISTANT_ENEMY, **keys):
    return SortieGame({"mover": mover, **(friends or {})}, enemies, **keys).give_orders().advance_until("move", "mover")


def test_ca_positions_are_continuous_inches():
    play = advance_to_move(make_vehicle((10.123, 20.456), move=7))
    play.step(32 + 1)
    angle = math.radians(22.5)
    assert play["mover"].position == approx_position((10.123 + 7 * math.sin(angle), 20.456 + 7 * math.cos(angle)))


def test_ca_ground_moves_have_sixteen_directions_and_three_distances():
    assert advance_to_move(make_vehicle((24, 24))).actions == [*range(48), STAND_STILL]
    for action in range(48):
        play, heading, distance = advance_to_move(make_vehicle((24, 24))), action % 16 * 22.5, 2 * (action // 16 + 1)
        play.step(action)
        east, north = math.sin(math.radians(heading)), math.cos(math.radians(heading))
        assert play["mover"].position == approx_position((24 + distance * east, 24 + distance * north))
        assert play["mover"].heading == heading


def test_ca_a_move_at_any_angle_ends_on_a_heading_of_the_compass():
    play = advance_to_move(make_vehicle((10, 10)), objectives=[[13, 14]]).step(TO_OBJECTIVE)
    assert (play["mover"].position, play["mover"].heading) == (approx_position((13, 14)), 45)  # From 36.9°.


def test_ca_a_move_keeps_the_whole_disc_on_the_board():
    play = advance_to_move(make_vehicle((4.6, 24)))
    assert play.can_reach((0.6, 24))
    assert min(x for x, _ in play.destinations.values()) == approx_position(0.6)


@pytest.mark.parametrize("objective", [(0, 24), (48, 24), (24, 0), (24, 48)])
@pytest.mark.parametrize("edge_distance", [2.3, 5])
def test_ca_a_detachment_against_any_edge_may_move_along_it(objective, edge_distance):
    x, y = objective
    inward_x, inward_y = (24 - x) / 24, (24 - y) / 24
    play = advance_to_move(
        make_vehicle((x + edge_distance * inward_x, y + edge_distance * inward_y)), objectives=[objective]
    )
    play.step(TO_OBJECTIVE).finish_round().give_orders().advance_until("move", "mover")
    x, y = x + 0.6 * inward_x, y + 0.6 * inward_y
    assert play["mover"].position == approx_position((x, y))
    assert play.can_reach((x + 6 * inward_y, y + 6 * inward_x))
    assert play.can_reach((x - 6 * inward_y, y - 6 * inward_x))


@pytest.mark.parametrize(("gap", "shots"), [(10, 1), (10.01, 0)])
def test_cb_ranges_run_from_the_edge_of_one_disc_to_the_edge_of_the_other(gap, shots):
    firer = make_vehicle((24, 10), make_gun(range=10), models=2)  # 2.4" across.
    target = make_infantry((24, 10 + 1.2 + gap + 1.5), models=6)  # 3" across.
    assert len(play_shooting(firer, target).get_shots()) == shots


def test_cb_casualties_are_removed_one_at_a_time():
    play = play_shooting(
        make_vehicle((24, 10), make_gun(dice=3)), make_vehicle((24, 20), models=3, wounds=2), [6, 6, 6]
    )
    assert [wound.value for wound in play.get_events("wound")] == [5, 4, 3]
    assert (play["target"].models, play["target"].wounds) == (2, 3)


def test_cb_each_living_model_fires_and_no_dead_one():
    play = play_shooting(
        make_vehicle((24, 10), make_gun(dice=2)), make_infantry((24, 20), make_gun(), models=5), [6, 6]
    )
    assert len(play.get_needed_rolls("hit", "target")) == 3


def test_cb_the_disc_keeps_its_size_after_casualties():
    target = make_infantry((24, 10 + 0.6 + 10 + 1.5), make_gun(range=10), models=6)
    play = play_shooting(make_vehicle((24, 10), make_gun(dice=5)), target, [6] * 5)
    assert play["target"].models == 1
    assert play.get_shots("target") == [("target", "firer", "combat")]


@pytest.mark.parametrize("piece", [make_rectangle("difficult", 14, 14, 34, 34), make_circle("difficult", 24, 24, 10)])
@pytest.mark.parametrize(("kind", "distance"), [(make_vehicle, 3), (make_infantry, 6)])
def test_cc_difficult_terrain_halves_the_speed_of_vehicles_but_not_infantry(piece, kind, distance):
    assert advance_to_move(kind((24, 24)), terrain=[piece]).destinations[32] == approx_position((24, 24 + distance))


@pytest.mark.parametrize(
    ("spans", "end"),
    [
        ([(12, 30)], 14),
        ([(11, 12)], 15),
        ([(11, 12), (11, 12)], 15),
        ([(13, 14), (11, 12)], 14),
        ([(11, 12.5), (12, 13)], 14),
    ],
)
def test_cc_only_the_part_of_a_move_in_difficult_terrain_is_slowed(spans, end):
    terrain = [make_rectangle("difficult", 20, start, 28, stop) for start, stop in spans]
    assert advance_to_move(make_vehicle((24, 10)), terrain=terrain).destinations[32] == approx_position((24, end))


def test_cc_difficult_terrain_slows_a_march_and_a_charge():
    armies = {"mover": make_vehicle((24, 10))}, {"enemy": make_vehicle((24, 18))}
    terrain = [make_rectangle("difficult", 0, 0, 48, 48)]
    assert SortieGame(*armies, terrain=terrain).give_orders(mover=MARCH).advance_until("move").destinations[
        32 + 4
    ] == approx_position((30, 10))
    assert SortieGame(*armies, terrain=terrain).give_orders(mover=CHARGE).advance_until("move").offered_targets == []
    assert SortieGame(*armies).give_orders(mover=CHARGE).advance_until("move").offered_targets == ["enemy"]


def test_cc_obstructing_terrain_does_not_slow_a_vehicle():
    assert advance_to_move(make_vehicle((24, 24)), terrain=[make_circle("obstructing", 24, 24, 10)]).can_reach((24, 30))


@pytest.mark.parametrize(
    ("piece", "shots"),
    [
        (make_circle("obstructing", 24, 15, 2), 0),
        (make_rectangle("obstructing", 20, 14, 28, 15), 0),
        (make_circle("obstructing", 27, 15, 2), 1),
        (make_circle("obstructing", 24, 25, 2), 1),
        (make_circle("difficult", 24, 15, 2), 1),
        (make_circle("impassable", 24, 15, 2), 1),
    ],
)
def test_cc_only_obstructing_terrain_in_between_blocks_sight(piece, shots):
    assert (
        len(play_shooting(make_vehicle((24, 10), make_gun()), make_vehicle((24, 20)), terrain=[piece]).get_shots())
        == shots
    )


@pytest.mark.parametrize(
    ("here", "there"), [((20, 14), (20, 34)), ((28, 14), (28, 34)), ((14, 20), (34, 20)), ((14, 28), (34, 28))]
)
def test_cg_a_line_along_any_edge_of_a_rectangle_is_neither_blocked_nor_slowed(here, there):
    armies = make_vehicle(here, make_gun()), make_vehicle(there, make_gun())
    assert play_shooting(*armies, terrain=[make_rectangle("obstructing", 20, 20, 28, 28)]).get_event_units("fire") == [
        "firer",
        "target",
    ]
    assert advance_to_move(
        make_vehicle(here, move=20), terrain=[make_rectangle("difficult", 20, 20, 28, 28)]
    ).can_reach(there)


def test_cc_sight_goes_into_and_out_of_obstructing_terrain():
    play = play_shooting(
        make_vehicle((24, 10), make_gun()),
        make_vehicle((24, 20), make_gun()),
        terrain=[make_circle("obstructing", 24, 20, 4)],
    )
    assert play.get_event_units("fire") == ["firer", "target"]


@pytest.mark.parametrize(
    "piece", [make_circle("impassable", 24, 14, 0.5), make_rectangle("impassable", 20, 13.5, 28, 14.5)]
)
def test_cc_ground_units_neither_enter_nor_cross_impassable_terrain(piece):
    play = advance_to_move(make_infantry((24, 10)), terrain=[piece])
    assert [play.can_reach((24, y)) for y in (12, 14, 16)] == [True, False, False]


def test_cc_a_disc_does_not_move_through_a_gap_narrower_than_itself():
    walls = [make_rectangle("impassable", 10, 13, 23, 14), make_rectangle("impassable", 25, 13, 38, 14)]
    assert advance_to_move(make_infantry((24, 10)), terrain=walls).can_reach((24, 16))
    assert not advance_to_move(make_infantry((24, 10), models=6), terrain=walls).can_reach((24, 16))


def test_cc_ground_units_do_not_move_through_enemies():
    assert not advance_to_move(make_vehicle((24, 10), move=12), enemies={"enemy": make_vehicle((24, 14))}).can_reach(
        (24, 22)
    )


def test_cc_ground_units_move_through_friends_but_do_not_end_on_them():
    play = advance_to_move(make_vehicle((24, 10), move=12), friends={"friend": make_vehicle((24, 14.5))})
    assert [play.can_reach((24, y)) for y in (14, 18, 22)] == [False, True, True]


def test_cc_a_move_at_an_objective_stops_short_of_a_friend_who_is_on_it():
    play = advance_to_move(make_vehicle((24, 10)), friends={"friend": make_vehicle((24, 15))}, objectives=[[24, 15]])
    assert play.destinations[TO_OBJECTIVE] == approx_position((24, 13.8))


@pytest.mark.parametrize(
    ("screen", "terrain", "targets"),
    [((30, 30), [], ["enemy"]), ((24, 14), [], ["screen"]), ((30, 30), [make_circle("impassable", 24, 14, 1)], [])],
)
def test_cc_a_charge_goes_through_neither_enemies_nor_impassable_terrain(screen, terrain, targets):
    enemies = {"enemy": make_vehicle((24, 20)), "screen": make_vehicle(screen)}
    play = SortieGame({"mover": make_vehicle((24, 10))}, enemies, terrain=terrain).give_orders(mover=CHARGE)
    assert play.advance_until("move", "mover").offered_targets == targets


def test_cf_a_decision_with_one_option_is_played_by_the_core():
    play = SortieGame({"firer": make_vehicle((24, 10), make_gun())}, {"target": make_vehicle((24, 20), move=0)})
    play.give_orders(firer=FIRST_FIRE)
    assert play.get_shots() == [("firer", "target", "combat")]
    assert (play.decision_history, play.game.round) == (["order", "order"], 2)


def test_cf_the_same_decision_with_two_options_goes_to_the_player():
    play = SortieGame(
        {"firer": make_vehicle((24, 10), make_gun())}, {"left": make_vehicle((20, 20)), "right": make_vehicle((28, 20))}
    )
    play.give_orders(firer=FIRST_FIRE, left=FIRST_FIRE, right=FIRST_FIRE)
    assert (play.game.decision, play.offered_targets) == ("target", ["left", "right"])


def test_cg_seat_0_owns_the_edge_where_y_is_0():
    play = (
        SortieGame({"ours": make_flyer()}, {"theirs": make_flyer()}).give_orders().fly_unit("ours").fly_unit("theirs")
    )
    placed = [(event.side, event.point, event.heading) for event in play.get_events("place")]
    assert placed == [(0, (24, 0.75), 0), (1, (24, 47.25), 180)]


def test_cg_an_action_of_seat_1_is_that_of_seat_0_rotated_180_degrees():
    armies = {"ours": make_vehicle((10, 12))}, {"theirs": make_vehicle((38, 36))}
    play = SortieGame(*armies, objectives=[[14, 20], [34, 28], [24, 24]]).give_orders()
    ours, theirs = play.advance_until("move", "ours").destinations, play.advance_until("move", "theirs").destinations
    assert theirs == {action: approx_position((48 - x, 48 - y)) for action, (x, y) in ours.items()}


def test_cg_both_seats_preview_a_unit_in_reserve_as_facing_the_enemy():
    armies = [
        {
            f"gun_{side}": make_vehicle(None, make_gun("front arc", range=48), move=0, reserve=True),
            f"tank_{side}": make_vehicle(at),
        }
        for side, at in enumerate([(24, 10), (24, 38)])
    ]
    play = SortieGame(*armies)
    ours, theirs = (play.advance_until("order", name).game.options()[0].preview for name in ("gun_0", "gun_1"))
    assert theirs["ground_damage"] == ours["ground_damage"] > 0


@pytest.mark.parametrize("order", [ADVANCE, MARCH, CHARGE])
def test_ch_a_ground_unit_may_stand_still_under_any_order(order):
    play = SortieGame({"mover": make_vehicle((24, 10), heading=45)}, DISTANT_ENEMY).give_orders(mover=order)
    play.advance_until("move", "mover").step(STAND_STILL)
    assert (play["mover"].position, play["mover"].heading) == ((24, 10), 45)


def test_ch_an_enclosed_unit_stands_still_and_the_game_continues():
    corners = [(20, 5, 28, 9.3), (20, 10.7, 28, 15), (20, 5, 23.3, 15), (24.7, 5, 28, 15)]
    play = SortieGame(
        {"mover": make_vehicle((24, 10))}, DISTANT_ENEMY, terrain=[make_rectangle("impassable", *c) for c in corners]
    )
    play.give_orders(far_off=FIRST_FIRE)
    assert (play.game.round, play["mover"].position) == (2, (24, 10))
