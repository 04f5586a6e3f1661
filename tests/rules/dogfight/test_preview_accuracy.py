"""The previews of each kind of decision, against the mean of simulated outcomes."""

import numpy as np
import pytest
from helpers.dogfight import (
    ASSAULT,
    FIVE_CM,
    FLAK,
    FULL_SPEED,
    LOAD,
    MARCH,
    MID_EDGE,
    NORMAL,
    OVERWATCH,
    STAND_STILL,
    UNLOAD,
    DogfightGame,
    encode_leg,
    make_air_transport,
    make_fighter,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    make_war_engine,
)
from helpers.preview_simulation import assert_preview_matches, select_first_legal, simulate_option
from helpers.tabletop import DECLINE, make_circle

CENTRE, TARGET_POSITION = [100, 100], [100, 120]
OBJECTIVE_SCORE = 10
END_FLIGHT = {"leg": [DECLINE]}
# Makes the shortest moves, and fires at the first target. With `rounds=1` it plays to the end of the game.
PASSIVE = {
    **dict.fromkeys(("deploy_unit", "deploy", "activate", "firer", "target", "exit"), select_first_legal),
    "order": [NORMAL],
    "move": [STAND_STILL],
    "leg": [DECLINE, encode_leg(0, FIVE_CM)],
}
ATTACHED_LINE = {"models": 2, "speed": 30, "range": 0, "firepower": 0, "assault": 0, "armour": 6}
PASSENGERS = {
    "squad": make_infantry(aboard="target", models=3, points=60),
    "veterans": make_infantry(aboard="target", models=4, points=240),
}
TARGETS = {
    "one model": {"target": make_vehicle(TARGET_POSITION)},
    "more models than dice": {"target": make_infantry(TARGET_POSITION, models=12)},
    "in cover": {"target": make_vehicle([80, 100], models=2)},
    "marching": {"target": make_vehicle(TARGET_POSITION, models=4, order="march")},
    "two armour values": {"target": make_vehicle(TARGET_POSITION, models=4, armour=2, including=ATTACHED_LINE)},
    "flyer": {"target": make_flyer(TARGET_POSITION, models=2)},
    "air transport with spare capacity": {"target": make_air_transport(TARGET_POSITION, models=3, firepower=0)}
    | PASSENGERS,
    "ground transport": {"target": make_vehicle(TARGET_POSITION, models=3, traits=["transport (4)"])} | PASSENGERS,
}


def get_option(play, action):
    return next(option for option in play.game.options() if option.action == action)


def get_loss(play, outcomes, *names):
    return outcomes.get_value_lost(*(play.ids[name] for name in names))


def get_objective_count(outcomes):
    """Return the objectives that seat 0 scored, in games without casualties."""
    return outcomes.final_states["score"][:, 0] / OBJECTIVE_SCORE


@pytest.mark.parametrize(("firepower", "order"), [(6, "normal"), (6, "overwatch"), (16, "normal")])
@pytest.mark.parametrize("targets", TARGETS.values(), ids=TARGETS)
def test_target_previews_the_damage_and_the_markers(targets, firepower, order):
    """The decoy's choice of target stops the simulation before the Rally phase."""
    enemies = targets | {"decoy": make_vehicle([120, 100], firepower=1, range=250)}
    army, terrain = (
        {"guns": make_flak(CENTRE, firepower=firepower, order=order)},
        [make_circle("difficult", 80, 100, 5)],
    )
    play = DogfightGame(army, enemies, "shooting", terrain=terrain)
    option, target_id = play.find_option(target="target"), play.ids["target"]
    outcomes = simulate_option(play.game, option.action)
    loss, is_airborne = get_loss(play, outcomes, *targets), play["target"].airborne
    assert_preview_matches(
        option,
        ground_damage=loss * (not is_airborne),
        air_damage=loss * is_airborne,
        kill=outcomes.get_wound_fraction_lost(target_id),
        suppression=outcomes.final_states["units"]["markers"][:, target_id],
    )


def test_firer_previews_the_damage_to_its_best_target():
    army = {"tank": make_vehicle(CENTRE, firepower=6), "other": make_vehicle([20, 100], firepower=2)}
    enemies = {
        "guns": make_flak(TARGET_POSITION, models=2, range=1),
        "cheap": make_vehicle([120, 100], points=10),
        "distant": make_vehicle([20, 120]),
    }
    play = DogfightGame(army, enemies, "shooting", rounds=1)
    option = play.find_option(unit="tank")
    loss = get_loss(play, simulate_option(play.game, option.action, PASSIVE), "guns")
    assert_preview_matches(option, ground_damage=loss, flak_damage=loss)


@pytest.mark.parametrize("name", ["flyer", "air transport with spare capacity"])
def test_opponent_previews_one_dogfight(name):
    """With two other enemies in range, the simulation stops at the next choice of opponent."""
    enemies = TARGETS[name] | {"left": make_flyer([95, 115]), "right": make_flyer([105, 115])}
    play = DogfightGame({"jet": make_flyer([100, 110], models=3, assault=2)}, enemies, "assault")
    option = play.fly_unit("jet", (0, FIVE_CM)).end_flight().find_option(target="target")
    outcomes = simulate_option(play.game, option.action)
    assert_preview_matches(
        option,
        fight=get_loss(play, outcomes, *TARGETS[name]) - get_loss(play, outcomes, "jet"),
        kill=outcomes.get_wound_fraction_lost(play.ids["target"]),
    )


@pytest.mark.parametrize("is_waiting", [True, False])
@pytest.mark.parametrize("distance", [FIVE_CM, 4, FULL_SPEED])
def test_leg_previews_the_dogfight_whether_or_not_the_enemy_has_moved(distance, is_waiting):
    enemies = {"target": make_flyer([100, 130], models=2, waiting=is_waiting)}
    play = DogfightGame({"jet": make_fighter(CENTRE, models=2)}, enemies, "assault", rounds=1)
    option = get_option(play, encode_leg(0, distance))
    outcomes = simulate_option(play.game, option.action, END_FLIGHT)
    assert_preview_matches(option, fight=get_loss(play, outcomes, "target") - get_loss(play, outcomes, "jet"))
    assert (option.preview["fight"] > 0) == (distance == 4)


def test_leg_previews_no_second_dogfight_with_the_same_enemy():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {"target": make_fighter([100, 110])}, "assault", rounds=1)
    option = get_option(play.fly_unit("jet", (0, FIVE_CM)).roll(1, 6).end_flight(), encode_leg(0, FIVE_CM))
    loss = get_loss(play, simulate_option(play.game, option.action, END_FLIGHT), "jet", "target")
    assert_preview_matches(option, fight=loss, later_fight=loss, fight_risk=loss)


def test_leg_previews_a_dogfight_as_either_certain_or_a_risk():
    play = DogfightGame({"jet": make_flyer(CENTRE)}, {"hunter": make_fighter([100, 140])}, "assault", rounds=1)
    continuation = {"leg": [DECLINE, encode_leg(0, 4)]}  # The hunter flies 30 cm.
    for distance, feature, other, sign in ((FIVE_CM, "fight_risk", "fight", 1), (6, "fight", "fight_risk", -1)):
        option = get_option(play, encode_leg(0, distance))
        outcomes = simulate_option(play.game, option.action, continuation)
        net_loss = get_loss(play, outcomes, "jet") - get_loss(play, outcomes, "hunter")
        assert_preview_matches(option, **{feature: sign * net_loss, other: 0})


def test_leg_previews_the_later_dogfight_in_the_movement_phase():
    play = DogfightGame({"jet": make_fighter(CENTRE)}, {"target": make_flyer([100, 125])}, rounds=1).advance_until(
        "leg", "jet"
    )
    option = get_option(play, encode_leg(0, FIVE_CM))
    outcomes = simulate_option(play.game, option.action, PASSIVE)
    net_gain = get_loss(play, outcomes, "target") - get_loss(play, outcomes, "jet")
    assert_preview_matches(option, fight=0, later_fight=net_gain)


@pytest.mark.parametrize("name", ["flyer", "air transport with spare capacity"])
@pytest.mark.parametrize("distance", [FIVE_CM, 3, FULL_SPEED])
def test_leg_previews_the_combined_loss_to_flak_and_snap_fire(name, distance):
    enemies = {
        "guns": make_flak([120, 135], models=3, range=20, order="flak"),
        "marked": make_flak([80, 145], models=2, range=20, order="flak", markers=2),
        "snap": make_flak([108, 155], models=2),
    }
    play = DogfightGame(TARGETS[name], enemies, "assault", rounds=1)
    option = get_option(play, encode_leg(0, distance))
    outcomes = simulate_option(play.game, option.action, END_FLIGHT)
    assert_preview_matches(option, overwatch_risk=get_loss(play, outcomes, *TARGETS[name]))


@pytest.mark.parametrize("action", [LOAD["leg"], UNLOAD["leg"]])
def test_leg_previews_the_flak_before_loading_or_unloading(action):
    army = {
        "lifter": make_air_transport(CENTRE),
        "aboard": make_infantry(aboard="lifter", models=2),
        "waiting": make_infantry([95, 115], models=2),
    }
    play = DogfightGame(army, {"guns": make_flak([112, 100], firepower=8, range=10, order="flak")}, rounds=1)
    option = get_option(play.fly_unit("lifter", (0, 3)), action)
    outcomes = simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(option, overwatch_risk=get_loss(play, outcomes, *army))


@pytest.mark.parametrize("action", [encode_leg(0, FIVE_CM), encode_leg(0, 3), encode_leg(90, FIVE_CM)])
def test_leg_previews_the_ground_attack(action):
    play = DogfightGame(
        {"jet": make_flyer(CENTRE, models=3, firepower=3)}, {"tanks": make_vehicle([100, 140], models=2)}, rounds=1
    )
    option = get_option(play.advance_until("leg", "jet"), action)
    outcomes = simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(option, ground_damage=get_loss(play, outcomes, "tanks"), air_damage=0)


@pytest.mark.parametrize("order", ["normal", "overwatch", "march"])
def test_leg_previews_the_threat_in_the_shooting_phase(order):
    play = DogfightGame(
        {"jet": make_flyer(CENTRE, models=2)}, {"guns": make_flak([120, 105], models=3, order=order)}, rounds=1
    )
    option = get_option(play.advance_until("leg", "jet"), encode_leg(0, FIVE_CM))
    outcomes = simulate_option(play.game, option.action, PASSIVE)
    assert_preview_matches(option, threat=get_loss(play, outcomes, "jet"), overwatch_risk=0)


def test_move_previews_the_combined_loss_to_snap_fire():
    enemies = {name: make_infantry([x, 125], models=2, firepower=1) for name, x in (("left", 96), ("right", 104))}
    play = DogfightGame({"tanks": make_vehicle(CENTRE, models=2, order="assault")}, enemies, "assault", rounds=1)
    option = get_option(play, 32)  # The full distance, straight ahead.
    loss = get_loss(play, simulate_option(play.game, option.action), "tanks")
    assert_preview_matches(option, overwatch_risk=loss)
    assert option.preview["overwatch_risk"] == pytest.approx(13 / 16 * option.preview["value"])


def test_move_previews_the_assault():
    army = {"troops": make_infantry(CENTRE, models=4, order="assault")}
    play = DogfightGame(army, {"tanks": make_vehicle([100, 112], models=2)}, "assault", rounds=1)
    option = play.find_option(target="tanks")
    outcomes = simulate_option(play.game, option.action)
    assert_preview_matches(option, fight=get_loss(play, outcomes, "tanks") - get_loss(play, outcomes, "troops"))


@pytest.mark.parametrize(
    ("decision", "action"),
    [("move", 0), ("move", 8), *(("order", order) for order in (NORMAL, OVERWATCH, ASSAULT, MARCH))],
)
def test_move_and_order_preview_the_damage(decision, action):
    """The estimate is exact if the firepower gives whole dice, and no more than the target has models."""
    enemies = {"troops": make_infantry([100, 128], models=4)}
    play = DogfightGame({"tank": make_vehicle(CENTRE, firepower=8)}, enemies, "orders", rounds=1)
    option = get_option(play.advance_until(decision, "tank"), action)
    outcomes = simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(option, ground_damage=get_loss(play, outcomes, "troops"))


def test_order_previews_the_flak_volley():
    play = DogfightGame(
        {"guns": make_flak(CENTRE, models=3)}, {"jet": make_flyer([100, 125], models=2)}, "orders", rounds=1
    )
    option = get_option(play.advance_until("order", "guns"), FLAK)
    outcomes = simulate_option(play.game, FLAK, PASSIVE)
    assert_preview_matches(option, air_damage=get_loss(play, outcomes, "jet"), ground_damage=0)


def test_activate_previews_the_assault_of_a_detachment_in_contact():
    army = {"engine": make_war_engine(CENTRE, assault=4), "other": make_war_engine([20, 100])}
    play = DogfightGame(army, {"troops": make_infantry([100, 104], points=300)}, "assault", rounds=1)
    option = play.find_option(unit="engine")
    outcomes = simulate_option(play.game, option.action, PASSIVE)
    net_gain = get_loss(play, outcomes, "troops") - get_loss(play, outcomes, "engine")
    assert_preview_matches(option, fight=net_gain, later_fight=net_gain)


def test_deploy_unit_previews_the_value_that_the_detachment_can_lose():
    army = {"tanks": make_vehicle(models=2, points=70, armour=2), "troops": make_infantry()}
    play = DogfightGame(army, {"guns": make_vehicle([100, 180], firepower=50, range=250)}, "deployment", rounds=1)
    option = play.find_option(unit="tanks")
    outcomes = simulate_option(play.game, option.action, PASSIVE, game_count=64)
    assert_preview_matches(option, value=get_loss(play, outcomes, "tanks"))


@pytest.mark.parametrize(("firepower", "enemy_firepower"), [(4, 0), (0, 4)])
@pytest.mark.parametrize("action", [10, 70])  # The middle of the back row, and of the front row.
def test_deploy_previews_the_damage_and_the_threat(action, firepower, enemy_firepower):
    """Each detachment has one armed model, which is attached, and so is lost last."""

    def build_detachment(at, firepower):
        line = ATTACHED_LINE | {"models": 1, "range": 40, "firepower": firepower, "armour": 4}
        return make_infantry(at, models=3, including=line)

    army, enemies = (
        {"ours": build_detachment(None, firepower)},
        {"theirs": build_detachment([100, 60], enemy_firepower)},
    )
    play = DogfightGame(army, enemies, "deployment", rounds=1)
    option, outcomes = get_option(play, action), simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(
        option, ground_damage=get_loss(play, outcomes, "theirs"), threat=get_loss(play, outcomes, "ours")
    )


@pytest.mark.parametrize("action", [MID_EDGE, DECLINE])
def test_entry_previews_the_ground_attack(action):
    play = DogfightGame(
        {"jet": make_flyer(firepower=4, reserve=True)}, {"tanks": make_vehicle([100, 35], models=3)}, rounds=1
    )
    option = get_option(play.advance_until("entry", "jet"), action)
    outcomes = simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(option, ground_damage=get_loss(play, outcomes, "tanks"), air_damage=0)


@pytest.mark.parametrize(("passenger", "expected_change"), [("holder", -1), ("other", 0)])
def test_load_previews_the_change_in_objectives(passenger, expected_change):
    army = {
        "lifter": make_air_transport(CENTRE),
        "holder": make_infantry([105, 100]),
        "other": make_infantry([95, 100]),
    }
    play = DogfightGame(army, {}, rounds=1, objectives=[[118, 100]]).advance_until("leg", "lifter").choose_load()
    option = play.find_option(unit=passenger)
    change = get_objective_count(simulate_option(play.game, option.action, PASSIVE, game_count=8)) - 1
    assert np.all(change == expected_change)
    assert_preview_matches(option, delivery=change)


@pytest.mark.parametrize(("passenger", "expected_change"), [("large", 2), ("small", 0)])
def test_unload_previews_the_change_in_objectives(passenger, expected_change):
    """Two enemy models hold the objective."""
    army = {
        "lifter": make_air_transport(CENTRE, firepower=0),
        "large": make_infantry(aboard="lifter", models=3),
        "small": make_infantry(aboard="lifter"),
    }
    play = DogfightGame(army, {"guards": make_infantry([100, 115], models=2)}, rounds=1, objectives=[[100, 105]])
    option = play.advance_until("leg", "lifter").choose_unload().find_option(unit=passenger)
    scores = simulate_option(play.game, option.action, PASSIVE, game_count=8).final_states["score"]
    change = (scores[:, 0] - scores[:, 1]) / OBJECTIVE_SCORE + 1
    assert np.all(change == expected_change)
    assert_preview_matches(option, delivery=change)


@pytest.mark.parametrize(("action", "is_in_range"), [(0, True), (8, False)])
def test_exit_previews_the_damage_and_the_objective(action, is_in_range):
    army = {"lifter": make_air_transport(CENTRE, firepower=0), "troops": make_infantry(aboard="lifter", firepower=4)}
    keys = {"objectives": [[100, 116]], "scoring": {"objective": OBJECTIVE_SCORE, "destroyed": 0}}
    play = DogfightGame(army, {"tanks": make_vehicle([100, 134], models=2)}, rounds=1, **keys)
    option = get_option(play.advance_until("leg", "lifter").choose_unload(), action)
    outcomes = simulate_option(play.game, action, PASSIVE)
    assert_preview_matches(
        option, ground_damage=get_loss(play, outcomes, "tanks"), objective_gain=get_objective_count(outcomes)
    )
    assert (option.preview["ground_damage"] > 0) == (option.preview["objective_gain"] > 0) == is_in_range
