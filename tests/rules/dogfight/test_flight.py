"""Flyer movement, entry and leaving the board."""

import math

import pytest
from helpers.dogfight import (
    ASSAULT,
    FIVE_CM,
    FULL_SPEED,
    MARCH,
    MID_EDGE,
    NO_DISTANCE,
    NORMAL,
    OVERWATCH,
    STAND_STILL,
    DogfightGame,
    encode_leg,
    make_air_transport,
    make_fighter,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    make_war_engine,
    play_close_combat,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position, make_circle

CENTRE = [100, 100]


def test_d1_the_example_aircraft_move_shoot_and_take_hits_according_to_their_stats():
    play = DogfightGame({"jet": make_fighter([50, 50]), "lifter": make_air_transport([150, 50])}, {})
    play.fly_unit("jet", (0, FULL_SPEED)).fly_unit("lifter", (0, FULL_SPEED))
    assert (play["jet"].position, play["lifter"].position) == ((50, 105), (150, 85))
    for make_aircraft, reach, firepower, armour in ((make_fighter, 30, 1, 4), (make_air_transport, 15, 5, 6)):
        for excess, expected_firepower in ((0, [firepower]), (0.1, [])):
            play = play_shooting(make_aircraft(CENTRE), make_vehicle([100, 102.75 + reach + excess]))
            assert play.get_effect_amounts("firepower") == expected_firepower
        assert play_shooting(make_flak([100, 90]), make_aircraft(CENTRE)).get_needed_rolls("hit", "firer") == [armour]


@pytest.mark.parametrize("kind", ["difficult", "impassable"])
def test_d2_terrain_slows_or_stops_a_vehicle_but_not_a_flyer(kind):
    terrain = [make_circle(kind, 100, 130, 20)]
    play = DogfightGame({"jet": make_flyer(CENTRE), "tank": make_vehicle(CENTRE)}, {}, terrain=terrain)
    assert play.fly_unit("jet", (0, FULL_SPEED))["jet"].position == (100, 135)
    assert not play.advance_until("move", "tank").can_reach((100, 130))
    assert play.can_reach((100, 70))


def test_d2_obstructing_terrain_hides_nothing_from_a_flyer_and_gives_it_no_cover():
    scenario_keys = {"terrain": [make_circle("obstructing", 100, 110, 4)]}
    assert play_shooting(make_flyer(CENTRE, firepower=2), make_vehicle([100, 120]), **scenario_keys).get_shots()
    assert play_shooting(make_flak(CENTRE), make_flyer([100, 120]), **scenario_keys).get_shots()
    assert not play_shooting(make_flak(CENTRE), make_vehicle([100, 120]), **scenario_keys).get_shots()


def test_d2_only_flak_shoots_at_a_flyer():
    assert not play_shooting(make_vehicle(CENTRE, firepower=9), make_flyer([100, 110])).get_shots()
    assert play_shooting(make_vehicle(CENTRE, firepower=9), make_vehicle([100, 110])).get_shots()
    assert play_shooting(make_flak(CENTRE), make_flyer([100, 110])).get_shots() == [("firer", "target", "shooting")]


def test_d2_a_ground_unit_can_assault_a_vehicle_but_not_a_flyer():
    enemies = {"jet": make_flyer([100, 108]), "tank": make_vehicle([108, 100])}
    play = DogfightGame({"troops": make_infantry(CENTRE, order="assault")}, enemies, "assault")
    assert play.advance_until("move", "troops").offered_targets == ["tank"]
    assert not play_close_combat(make_infantry(CENTRE), make_flyer(CENTRE), [6, 1]).get_events("fight")


def test_d3_a_flyer_takes_no_special_order_and_a_vehicle_may():
    play = DogfightGame({"jet": make_flyer(CENTRE), "tank": make_vehicle([50, 50])}, {}, "orders")
    assert play.offered_units[0] == "tank"
    assert play.actions == [NORMAL, OVERWATCH, ASSAULT, MARCH]
    assert [event.value for event in play.get_events("order", "jet")] == ["normal"]


def test_d3_flyers_and_war_engines_move_in_both_phases_and_other_units_once():
    army = {"jet": make_flyer(CENTRE), "titan": make_war_engine([20, 50]), "tank": make_vehicle([50, 50])}
    play = DogfightGame(army, {}, "orders")
    while play.game.round == 1:
        if play.game.decision == "move" and play.game.mask[0]:
            play.step(0)
        else:
            play.step_default()
    assert play.get_event_phases("move", "jet") == play.get_event_phases("move", "titan") == ["movement", "assault"]
    assert play.get_event_phases("move", "tank") == ["movement"]


@pytest.mark.parametrize("phase", ["movement", "assault"])
def test_d5_a_flyer_cannot_stop_before_5_cm_though_a_vehicle_may_stand_still(phase):
    play = DogfightGame({"jet": make_flyer(CENTRE), "tank": make_vehicle([50, 50], order="assault")}, {}, phase)
    assert DECLINE not in play.advance_until("leg", "jet").actions
    lengths = {round(math.dist(CENTRE, end), 2) for end in play.destinations.values()}
    assert min(lengths - {0}) == 5
    assert DECLINE not in play.step(encode_leg(90, NO_DISTANCE)).actions
    assert play.step(encode_leg(0, FIVE_CM)).end_flight()["jet"].position == (105, 100)
    assert STAND_STILL in play.advance_until("move", "tank").actions


def test_d5_the_first_leg_offers_nine_turns_by_seven_distances_up_to_full_speed():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {}).advance_until("leg", "jet")
    assert set(range(9, 72)) <= set(play.actions)
    assert [play.destinations[encode_leg(0, step)][1] for step in range(1, 8)] == [*range(105, 136, 5)]


@pytest.mark.parametrize(("turn", "reach"), [(0, 35), (22.5, 35), (-45, 35), (67.5, 25), (-90, 25)])
def test_d6_the_first_45_degrees_are_free_and_more_cost_10_cm(turn, reach):
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {}).fly_unit("jet", (turn, FULL_SPEED))
    assert math.dist(CENTRE, play["jet"].position) == approx_position(reach)
    assert play["jet"].heading == turn % 360


def test_d6_each_later_turn_costs_10_cm_however_small_and_the_next_move_has_a_free_one_again():
    play = DogfightGame({"jet": make_fighter(CENTRE)}, {}).fly_unit("jet", (45, FIVE_CM), (-22.5, FIVE_CM))
    start = play["jet"].position
    play.step(encode_leg(-22.5, FULL_SPEED))
    assert math.dist(start, play["jet"].position) == approx_position(55 - 5 - 10 - 5 - 10)
    start = play["jet"].position
    assert math.dist(start, play.fly_unit("jet", (45, FULL_SPEED))["jet"].position) == approx_position(55)
    assert play.get_effect_amounts("paid turn") == [10, 10]


def test_d6_the_free_turn_may_come_last_but_an_unaffordable_turn_is_illegal():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {}).fly_unit("jet", (0, FULL_SPEED))
    assert play.actions == [*(encode_leg(turn, NO_DISTANCE) for turn in (-45, -22.5, 22.5, 45)), DECLINE]


def test_d6_turning_180_degrees_costs_30_cm():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {}).fly_unit("jet", (90, NO_DISTANCE), (90, FULL_SPEED))
    assert (play["jet"].position, play["jet"].heading) == ((100, 95), 180)


def test_df_a_flyer_has_its_full_speed_in_each_phase():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {}).fly_unit("jet", (0, FULL_SPEED)).end_flight()
    assert play.fly_unit("jet", (0, FULL_SPEED))["jet"].position == (100, 170)


def test_ch_every_legal_leg_allows_the_minimum_move():
    """In a corner, the flyer needs its full speed to turn 135° and fly 5 cm, so loading is illegal."""
    army = {"jet": make_air_transport([2, 198], heading=315, speed=25), "troops": make_infantry([5, 195])}
    play = DogfightGame(army, {}).advance_until("leg", "jet")
    assert play.actions == [encode_leg(-90, NO_DISTANCE), encode_leg(90, NO_DISTANCE)]
    assert play.step(encode_leg(90, NO_DISTANCE))["jet"].position == (7, 198)


def test_dh_a_flyer_may_deploy_even_on_impassable_terrain_or_wait_but_a_vehicle_must_deploy():
    terrain = [make_circle("impassable", 100, 15, 14)]
    play = DogfightGame({"jet": make_flyer()}, {"tank": make_vehicle()}, "deployment", terrain=terrain)
    assert play.actions == [*range(80), DECLINE]
    assert play.step(DECLINE)["jet"].in_reserve
    assert DECLINE not in play.advance_until("deploy", "tank").actions


def test_dh_a_waiting_flyer_enters_from_its_own_edge_in_any_movement_phase():
    play = DogfightGame({"jet": make_flyer()}, {})
    for _ in range(2):
        play.advance_until("entry", "jet").step(DECLINE).finish_round()
    assert play.decision_history.count("entry") == 2
    assert {y for _, y in play.advance_until("entry", "jet").destinations.values()} == {1.5}
    assert play.step(MID_EDGE).step(encode_leg(0, FULL_SPEED))["jet"].position == (100, 36.5)


def test_dh_a_flyer_with_no_legal_move_takes_flak_as_it_leaves_and_misses_a_turn():
    """The board edge is in range of the flak, but the flyer's start position is not."""
    guns = make_flak([110, 198.75], range=7.5, order="flak")
    play = DogfightGame({"jet": make_flyer([100, 196], speed=10)}, {"guns": guns}).choose(unit="jet")
    assert play.get_shots() == [("guns", "jet", "flak")]
    assert (play["jet"].in_reserve, play["jet"].conditions) == (True, ("away until round 3",))
    assert "entry" not in play.finish_round().step_default().finish_round().decision_history
    assert play.advance_until("entry", "jet").game.round == 3
    assert play.game.score == (0, 0)
