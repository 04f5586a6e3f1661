"""Restrictions that must hold where two clauses meet."""

import math
from collections import Counter
from itertools import combinations

import pytest
from helpers.random_games import generate_random_scenario, iterate_decisions
from helpers.tabletop import DECLINE, approx_position
from helpers.zoom import (
    CENTRE,
    CENTRE_ENTRY,
    FULL_MOVE_AHEAD,
    HALF_MOVE_AHEAD,
    HOVER,
    LEAVE,
    NO_SKYFIRE,
    SKYFIRE,
    STAND_STILL,
    START_ABOARD,
    DeploymentGame,
    ZoomGame,
    encode_flight,
    make_bomb,
    make_flyer,
    make_gun,
    make_hovering_gunship,
    make_infantry,
    make_skimmer,
    make_vehicle,
    play_shooting,
)

from flyer_env import Game

ENEMY = {"enemy": make_infantry([60, 115])}
INTERCEPTOR_ARMY = {"interceptor": make_vehicle([60, 40], make_gun("interceptor"))}


def start_arrival(unit, friends=None, enemies=None):
    """Return round 2, with `arriving` having just entered at the centre of its edge."""
    play = ZoomGame({"arriving": unit} | (friends or {}), enemies or {}, round=2)
    return play.advance_until("entry", "arriving").step(CENTRE_ENTRY)


@pytest.mark.parametrize(("action", "is_allowed"), [(0, False), (DECLINE, True)])
def test_z6_a_flyer_that_has_bombed_neither_goes_flat_out_nor_chooses_skyfire(action, is_allowed):
    enemies = {"tank": make_vehicle([60, 70]), "enemy_jet": make_flyer([90, 90])}
    play = ZoomGame({"jet": make_flyer(CENTRE, make_bomb(), make_gun())}, enemies).fly_unit("jet").step(action)
    offered = set()
    while play.game.side == 0:
        offered |= set(play.actions) if play.game.decision == "stance" else set()
        play.step_default()
    assert offered == ({0, 1, 2, 3, 4, NO_SKYFIRE, SKYFIRE} if is_allowed else set())
    assert play.get_shot_kinds("jet")[-1] == "aimed"
    assert {0, SKYFIRE} <= set(play.advance_to_round(2).advance_until("stance", "jet").actions)


@pytest.mark.parametrize(
    ("friend", "fits"), [(make_flyer, False), (make_hovering_gunship, False), (make_skimmer, True)]
)
def test_z2_a_zooming_flyer_cannot_end_over_a_friendly_flyer(friend, fits):
    play = ZoomGame({"jet": make_flyer(CENTRE), "friend": friend([60, 78])}, {}).advance_until("flight", "jet")
    assert (encode_flight(18) in play.actions) == fits
    dash = ZoomGame({"jet": make_flyer(CENTRE), "friend": friend([60, 72])}, {}, "shooting").advance_until(
        "stance", "jet"
    )
    assert dash.can_reach((60, 72)) == fits


@pytest.mark.parametrize(("mover", "fits"), [(make_hovering_gunship, False), (make_skimmer, True)])
def test_z2_a_hovering_flyer_cannot_end_under_a_zooming_friend(mover, fits):
    play = ZoomGame({"mover": mover(CENTRE), "jet": make_flyer([60, 72])}, {})
    play = play.choose_hover("mover") if mover is make_hovering_gunship else play.advance_until("move", "mover")
    assert play.can_reach((60, 72)) == fits


def test_z2_a_wrecks_passengers_keep_an_inch_from_an_enemy_flyer():
    enemies = {"truck": make_vehicle(CENTRE, hull_points=1, transport=5), "passengers": make_infantry(aboard="truck")}
    play = ZoomGame({"jet": make_flyer([60, 64.1], make_gun())}, enemies, "shooting", [6, 4]).fire_all_weapons()
    assert play["truck"].models == 0
    assert math.dist(play["passengers"].position, (60, 64.1)) >= 1.5 + 0.5 + 1


def test_z2_infantry_that_fall_back_stop_an_inch_short_of_an_enemy_flyer():
    army = {"tank": make_vehicle([54, 66]), "jet": make_flyer([60, 72])}
    play = ZoomGame(army, {"squad": make_infantry([60, 66])}).advance_until("move", "tank")
    assert play.roll(4, 4, 2, 3).choose(target="squad")["squad"].position == approx_position((60, 69))


@pytest.mark.parametrize(("action", "decision"), [(0, "move"), (DECLINE, "mode")])
def test_z15_a_flyer_that_has_unloaded_hovers_in_that_turn(action, decision):
    army = {"ship": make_hovering_gunship(CENTRE), "passengers": make_infantry(aboard="ship")}
    play = ZoomGame(army, {}).advance_until("exit", "passengers").step(action)
    play.game = Game.from_dict(play.game.to_dict(), record=True)
    assert play.choose(unit="ship").game.decision == decision
    assert play.advance_to_round(2).advance_until("mode", "ship").actions == [0, HOVER]


def test_z15_a_flyer_that_has_loaded_hovers_in_that_turn():
    play = ZoomGame({"ship": make_hovering_gunship(CENTRE), "squad": make_infantry([60, 55])}, {}).advance_until(
        "move", "squad"
    )
    assert play.choose(target="ship").choose(unit="ship").game.decision == "move"
    assert not play.step_default()["ship"].airborne


@pytest.mark.parametrize("locked", [False, True])
def test_z15_locked_velocity_bars_flat_out_while_hovering(locked):
    play = ZoomGame({"ship": make_hovering_gunship(CENTRE, locked=locked)}, {}, "shooting")
    assert (play.game.decision == "stance") != locked


@pytest.mark.parametrize("weapon_count", range(1, 7))
def test_ze_each_weapon_is_equally_likely_to_be_destroyed(weapon_count):
    lost = Counter()
    for first in range(1, 7):
        target = make_vehicle(CENTRE, *[make_gun(range=1)] * weapon_count)
        play = play_shooting(make_vehicle([60, 30], make_gun()), target, [6, 5, 4, first, 1])
        if len(play.get_events("damage_roll")) == 2:  # A third die is a re-roll.
            lost.update(play.game.to_dict()["units"]["B1 target"]["spent"])
    assert list(lost.values()) == [6 // weapon_count] * weapon_count


@pytest.mark.parametrize(("other_count", "is_allowed"), [(1, False), (2, True)])
def test_z1_a_reserved_ground_transports_passengers_count_as_reserved(other_count, is_allowed):
    army = {"truck": make_vehicle(transport=5), "passengers": make_infantry(aboard="truck")}
    army |= {f"tank{index}": make_vehicle([20 + 10 * index, 5]) for index in range(other_count)}
    assert DeploymentGame(army, ENEMY).can_reserve("truck") == is_allowed


def test_z1_a_deployed_ground_transports_passengers_count_as_deployed():
    army = {"truck": make_vehicle([20, 5], transport=5), "passengers": make_infantry(aboard="truck")}
    play = DeploymentGame(army | {"first": make_vehicle(), "second": make_vehicle()}, ENEMY).advance_to_round(1)
    assert (play["first"].in_reserve, play["second"].in_reserve) == (True, True)


@pytest.mark.parametrize("reserve", [False, True])
def test_z1_embarking_on_a_reserved_transport_respects_the_reserve_limit(reserve):
    truck = make_vehicle(transport=5, reserve=True) if reserve else make_vehicle([20, 5], transport=5)
    play = DeploymentGame({"truck": truck, "squad": make_infantry(), "tank": make_vehicle([40, 5])}, ENEMY)
    assert (START_ABOARD in play.advance_until("deploy", "squad").actions) != reserve


@pytest.mark.parametrize(("inches", "pace"), [(18, "combat speed"), (19, "cruising speed"), (36, "cruising speed")])
def test_zb_a_flyers_first_zoom_is_measured_from_the_table_edge(inches, pace):
    play = start_arrival(make_flyer(waiting=True))
    label = next(option.label for option in play.game.options() if option.action == encode_flight(inches))
    assert f'{inches}.0" from the edge' in label
    late = play.step(encode_flight(inches))["arriving"]
    assert (late.position[1] + 1.5, late.order) == (inches, pace)


@pytest.mark.parametrize(("depth", "can_leave"), [(35, True), (37, False)])
def test_z10_leaving_on_arrival_is_measured_from_the_table_edge(depth, can_leave):
    army, enemies = {"jet": make_flyer(waiting=True)}, {"enemy": make_infantry([5, 30])}
    start = DeploymentGame(army | {"jet": make_flyer(), "squad": make_infantry([5, 5])}, enemies, table=[120, depth])
    assert (LEAVE in start.roll(6).advance_to_round(2).advance_until("flight", "jet").actions) == can_leave


@pytest.mark.parametrize(("unit", "radius", "move"), [(make_vehicle, 1.5, 12), (make_infantry, 0.5, 6)])
def test_zb_a_ground_units_first_move_is_measured_from_the_table_edge(unit, radius, move):
    assert start_arrival(unit(waiting=True)).step(FULL_MOVE_AHEAD)["arriving"].position == (60, move - radius)


@pytest.mark.parametrize(("move", "pace"), [(0, "combat speed"), (HALF_MOVE_AHEAD, "cruising speed")])
def test_zb_entry_distance_counts_towards_vehicle_pace(move, pace):
    assert start_arrival(make_vehicle(waiting=True)).step(move)["arriving"].order == pace


@pytest.mark.parametrize(("y", "is_reached"), [(13.5, True), (13.6, False)])
def test_zb_entry_distance_reduces_ram_range(y, is_reached):
    play = start_arrival(make_vehicle(waiting=True), enemies={"tank": make_vehicle([60, y])})
    assert play.offered_targets == ["tank"] * is_reached


@pytest.mark.parametrize(("y", "is_reached"), [(9.5, True), (9.6, False)])
def test_zb_entry_distance_reduces_embark_range(y, is_reached):
    play = start_arrival(make_infantry(waiting=True), {"truck": make_vehicle([60, y], transport=5)})
    assert play.offered_targets == ["truck"] * is_reached


def test_zg_interceptor_can_target_passengers_that_arrived_and_disembarked():
    play = start_arrival(
        make_vehicle(waiting=True, transport=5), {"passengers": make_infantry(aboard="arriving")}, INTERCEPTOR_ARMY
    )
    play.step(STAND_STILL).advance_until("exit", "passengers").step(0).advance_until("intercept")
    assert play.offered_targets == ["arriving", "passengers"]


@pytest.mark.parametrize("trait", ["blast", "large blast"])
@pytest.mark.parametrize(("action", "slots"), [(0, [1, 0]), (DECLINE, [1])])
def test_zd_a_unit_can_fire_its_guns_and_withhold_a_blast(trait, action, slots):
    play = ZoomGame(
        {"tank": make_vehicle(CENTRE, make_gun(trait), make_gun())}, {"squad": make_infantry([60, 70])}, "shooting"
    )
    assert play.choose(target="squad").actions == [0, DECLINE]
    assert play.step(action).get_fired_slots("tank") == slots


def test_zd_a_single_blast_needs_no_weapon_decision():
    play = ZoomGame({"tank": make_vehicle(CENTRE, make_gun("blast"))}, {"squad": make_infantry([60, 70])}, "shooting")
    assert play.choose(target="squad").get_fired_slots("tank") == [0]


def find_clearance_violations(game):
    """Return the pairs that violate Z2: a flyer on a friendly flyer, or within an inch of an enemy."""
    spec, kinds = game.scenario.spec, game.scenario.unit_names.kinds
    placed = [(unit, spec.units[kinds[unit.id]]) for unit in game.units.values() if unit.position]
    return {
        (first.id, second.id)
        for (first, first_stats), (second, second_stats) in combinations(placed, 2)
        if (first_stats.is_flyer + second_stats.is_flyer > (first.side == second.side))
        and math.dist(first.position, second.position) - first_stats.radius - second_stats.radius
        < (first.side != second.side) - 0.02
    }


def test_z2_random_games_never_violate_flyer_clearance():
    scenarios = ["zoom/raid", "zoom/gauntlet", *(generate_random_scenario("zoom", seed) for seed in range(40))]
    checked_count = 0
    for seed, scenario in enumerate(scenarios):
        game = Game(scenario, seed, previews=False)
        initial_overlaps = find_clearance_violations(game)
        for _ in iterate_decisions(game, seed):
            if game.decision in ("activate", "firer"):
                assert find_clearance_violations(game) <= initial_overlaps, (scenario, seed)
                checked_count += 1
    assert checked_count > 300
