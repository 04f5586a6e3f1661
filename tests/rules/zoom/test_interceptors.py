"""Skyfire and Interceptor on the ground."""

import pytest
from helpers.tabletop import DECLINE
from helpers.zoom import (
    CENTRE,
    LEAVE,
    NO_SKYFIRE,
    SKYFIRE,
    ZoomGame,
    make_bomb,
    make_flyer,
    make_gun,
    make_hovering_gunship,
    make_infantry,
    make_vehicle,
    make_walker,
    play_shooting,
)

INTERCEPTOR_GUN = make_gun("skyfire", "interceptor")


@pytest.mark.parametrize("target", [make_vehicle, make_hovering_gunship])
@pytest.mark.parametrize(("weapon", "needed_roll"), [(make_gun("skyfire"), 6), (INTERCEPTOR_GUN, 3)])
def test_zg_skyfire_snap_fires_at_the_ground_unless_it_has_interceptor(target, weapon, needed_roll):
    assert play_shooting(make_vehicle(CENTRE, weapon), target([60, 80])).get_needed_rolls("hit") == [needed_roll]


def start_arrival(unit, *weapons):
    army = {"arriving": unit(waiting=True), "deployed": make_flyer([40, 20])}
    return ZoomGame(army, {"interceptor": make_vehicle([60, 40], *weapons)}, round=2)


@pytest.mark.parametrize("unit", [make_flyer, make_vehicle])
def test_zg_interceptor_fires_at_an_arrival_when_the_movement_phase_ends(unit):
    play = start_arrival(unit, make_gun("skyfire"), INTERCEPTOR_GUN).advance_until("intercept")
    assert (play.game.side, play.offered_targets) == (1, ["arriving"])
    assert play.get_event_units("move").count("deployed") == 1
    assert not play.get_events("phase")
    assert play.choose(target="arriving").get_weapons_fired("interceptor") == [(1, "intercept")]
    assert play.get_needed_rolls("hit") == [3]


def test_zg_interceptor_without_skyfire_hits_a_flyer_on_6():
    assert start_arrival(make_flyer, make_gun("interceptor")).advance_until("intercept").choose(
        target="arriving"
    ).get_needed_rolls("hit") == [6]


def test_zg_a_weapon_without_interceptor_cannot_intercept():
    assert "intercept" not in start_arrival(make_flyer, make_gun("skyfire")).finish_round().decision_history


@pytest.mark.parametrize(("action", "slots"), [(0, [1, 0, 0, 1]), (DECLINE, [0, 1, 0, 1])])
def test_zg_a_weapon_that_intercepted_cannot_fire_in_its_next_turn(action, slots):
    play = (
        start_arrival(make_flyer, make_gun(), INTERCEPTOR_GUN)
        .advance_until("intercept")
        .step(action)
        .advance_to_round(4)
    )
    assert play.get_fired_slots("interceptor") == slots


def test_zg_a_flyer_returning_from_ongoing_reserves_counts_as_arrived():
    play = ZoomGame({"jet": make_flyer([60, 110])}, {"interceptor": make_vehicle([70, 30], INTERCEPTOR_GUN)})
    assert "intercept" not in play.advance_until("flight", "jet").step(LEAVE).advance_to_round(2).decision_history
    assert play.advance_until("intercept").offered_targets == ["jet"]


def play_entry_and_exit(max_range, **stats):
    """Enter a flyer at (26.6, 1.5) and leave at (1.5, 1.5), passing 10" from the interceptor, hull to hull."""
    enemies = {
        "interceptor": make_vehicle([14, 14.5], INTERCEPTOR_GUN | {"range": max_range}),
        "tank": make_vehicle([20, 3]),
    }
    play = ZoomGame({"jet": make_flyer(None, make_bomb(), waiting=True, **stats)}, enemies, round=2)
    return play.advance_until("entry", "jet").step(3).step(LEAVE - 4)


@pytest.mark.parametrize(("max_range", "decision"), [(10, "intercept"), (9.9, "bomb")])
def test_zg_a_flyer_leaving_on_arrival_is_intercepted_at_the_closest_point(max_range, decision):
    assert play_entry_and_exit(max_range).game.decision == decision


def test_zg_a_leaving_flyer_bombs_after_interceptor_fire_and_then_exits():
    play = play_entry_and_exit(10).choose(target="jet").choose(target="tank")
    assert play.get_shots() == [("interceptor", "jet", "intercept"), ("jet", "tank", "bomb")]
    assert play["jet"].in_reserve


def test_zg_a_flyer_destroyed_by_interceptor_fire_drops_no_bombs():
    play = play_entry_and_exit(10, hull_points=1).roll(6, 4).choose(target="jet").step(DECLINE).finish_round()
    assert (play.get_effects("jet"), play.get_shots("jet")) == (["crash"], [])


@pytest.mark.parametrize(
    ("unit", "nexus", "enemy", "can_choose"),
    [
        (make_infantry([60, 57], make_gun()), [CENTRE], None, True),
        (make_infantry([60, 57], make_gun()), [], None, False),
        (make_infantry([60, 56], make_gun()), [CENTRE], None, False),
        (make_infantry([60, 57], make_gun()), [CENTRE], make_infantry([60, 63]), False),
        (make_walker([60, 57], make_gun()), [CENTRE], None, False),
    ],
)
def test_zg_infantry_holding_a_nexus_can_choose_skyfire(unit, nexus, enemy, can_choose):
    enemies = {"jet": make_flyer([60, 90])} | ({"enemy": enemy} if enemy else {})
    play = ZoomGame({"unit": unit}, enemies, "shooting", objectives=[CENTRE], nexus=nexus)
    assert (play.game.decision == "stance") == can_choose


@pytest.mark.parametrize(("stance", "needed_roll"), [(SKYFIRE, 3), (NO_SKYFIRE, 6)])
def test_zg_skyfire_from_a_nexus_uses_full_bs_against_a_flyer(stance, needed_roll):
    play = play_shooting(
        make_infantry(CENTRE, make_gun()), make_flyer([60, 90]), stance=stance, objectives=[CENTRE], nexus=[CENTRE]
    )
    assert play.get_needed_rolls("hit") == [needed_roll]
