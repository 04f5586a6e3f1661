"""The turn sequence, the board, deployment and victory."""

import pytest
from helpers.dogfight import (
    FIVE_CM,
    MID_EDGE,
    DogfightGame,
    build_position,
    encode_leg,
    make_flyer,
    make_infantry,
    make_vehicle,
    make_war_engine,
    play_close_combat,
    play_shooting,
)
from helpers.tabletop import DECLINE, approx_position, make_circle, script_roll_off

from flyer_env import Game

CENTRE = [100, 100]


def test_da_a_game_is_four_turns_of_phases_with_a_roll_off_for_each():
    play = DogfightGame({}, {}, "deployment")
    while not play.game.over:
        play.step_default()
    sequence = [
        event.value if event.kind == "phase" else "roll"
        for event in play.game.events
        if event.kind == "phase" or (event.kind, event.side) == ("roll_off", 0)
    ]
    turn = ["orders", "roll", "movement", "shooting", "roll", "assault", "roll", "close combat", "rally", "roll"]
    assert sequence == ["roll", *turn * 4]


@pytest.mark.parametrize("winner", [0, 1])
def test_da_the_winner_gives_its_orders_and_then_moves_everything_before_the_other_side(winner):
    play = DogfightGame(
        {"a": make_vehicle(CENTRE)}, {"b": make_vehicle([50, 50])}, "close combat", [6, 1, *script_roll_off(winner)]
    )
    sides = {"order": [], "move": []}
    while play.game.round == 2:
        sides.get(play.game.decision, []).append(play.game.side)
        play.step_default()
    assert sides["order"] == sides["move"] == [winner, winner, 1 - winner, 1 - winner]


def test_ca_positions_are_continuous_headings_are_sixteenths_and_labels_are_in_centimetres():
    play = DogfightGame({"jet": make_flyer([100.3, 100])}, {}).advance_until("leg", "jet")
    label = play.find_option(to=(102.213, 104.619)).label
    assert label == "A1 jet turns 22.5° right and flies 5.0 cm to (102.2, 104.6)"
    assert play.step(encode_leg(22.5, FIVE_CM))["jet"].heading == 22.5


@pytest.mark.parametrize(("make_unit", "reach"), [(make_vehicle, 7.5), (make_war_engine, 7.5), (make_infantry, 15)])
def test_cc_difficult_terrain_halves_the_speed_of_all_but_infantry(make_unit, reach):
    play = DogfightGame({"mover": make_unit(CENTRE, speed=15)}, {}, terrain=[make_circle("difficult", *CENTRE, 40)])
    assert play.get_max_move("mover") == approx_position(reach)


def test_cc_ground_units_pass_through_friends_but_not_enemies_and_stop_on_neither():
    army = {"tank": make_vehicle(CENTRE), "friend": make_infantry([100, 110])}
    play = DogfightGame(army, {"enemy": make_infantry([115, 100]), "jet": make_flyer([90, 100])}).advance_until(
        "move", "tank"
    )
    assert [play.can_reach(to) for to in ((100, 110), (100, 120), (130, 100), (90, 100))] == [False, True, False, True]


def test_cd_the_sides_take_turns_to_deploy_in_their_own_zones():
    play = DogfightGame(
        {"a": make_vehicle(), "b": make_flyer()}, {"c": make_vehicle(), "d": make_vehicle()}, "deployment"
    )
    while play.game.round == 0:
        if play.game.decision == "deploy":
            assert all(abs(y - 200 * play.game.side) < 30 for _, y in play.destinations.values())
        play.step(play.actions[0])
    assert play.get_event_units("place") == ["post", "far_post", "a", "c", "b", "d"]


def test_ce_kills_score_by_the_model_and_the_higher_total_wins():
    play = play_shooting(make_vehicle(CENTRE, firepower=2), make_vehicle([100, 120], models=4), [6], rounds=1)
    assert (play.game.over, play.game.score, play.game.winner) == (True, (25, 0), 0)
    assert play_shooting(make_vehicle(CENTRE), make_vehicle([100, 120]), rounds=1).game.winner is None


@pytest.mark.parametrize(("reserves", "over"), [({}, True), ({"spare": make_flyer()}, False)])
def test_ce_a_side_with_nothing_left_reserves_included_loses_at_once(reserves, over):
    start = build_position(
        {"tank": make_vehicle(CENTRE, firepower=2)}, {"last": make_vehicle([100, 120])} | reserves, "shooting"
    )
    game = Game.from_dict(start | {"scripted_dice": [6]})
    assert (game.over, game.winner) == (over, 0 if over else None)


def test_cf_a_single_firer_with_one_target_needs_no_decision():
    play = play_shooting(make_vehicle(CENTRE, firepower=2), make_vehicle([100, 120]))
    assert (len(play.get_shots()), play.decision_history) == (1, [])


def test_cg_the_legs_of_seat_1_are_rotated_by_180_degrees():
    play = DogfightGame({"ours": make_flyer([60, 50])}, {"theirs": make_flyer([140, 150])})
    ours = play.advance_until("leg", "ours").destinations
    rotated = {action: approx_position((200 - x, 200 - y)) for action, (x, y) in ours.items()}
    assert play.advance_until("leg", "theirs").destinations == rotated


def test_ch_a_ground_unit_in_reserve_may_wait_or_enter_and_move():
    play = DogfightGame({"tank": make_vehicle(reserve=True)}, {}).advance_until("entry", "tank")
    assert play.actions[-1] == DECLINE
    assert play.step(MID_EDGE).get_max_move("tank") == approx_position(30)


@pytest.mark.parametrize(
    ("theirs", "score"),
    [
        (make_vehicle([100, 110]), (10, 0)),
        (make_vehicle([100, 110], models=2), (0, 0)),
        (make_vehicle([100, 110], models=3), (0, 10)),
        (make_flyer([100, 110], models=3), (10, 0)),
    ],
)
def test_di_an_objective_goes_to_the_side_with_more_ground_models_near_it(theirs, score):
    assert play_close_combat(make_infantry([100, 90], models=2), theirs, [], objectives=[CENTRE]).game.score == score


@pytest.mark.parametrize(("y", "score"), [(84, 10), (83.9, 0)])
def test_di_the_objective_range_is_15_cm(y, score):
    assert (
        play_close_combat(make_infantry([100, y]), make_infantry([20, 20]), [], objectives=[CENTRE]).game.score[0]
        == score
    )
