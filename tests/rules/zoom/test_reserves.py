"""Turns, reserves, and entering and leaving the board."""

import pytest
from helpers.tabletop import DECLINE, approx_position, make_circle, make_rectangle
from helpers.zoom import (
    CENTRE,
    CENTRE_ENTRY,
    FLAT_OUT_LEAVE,
    FULL_MOVE_AHEAD,
    HOVER,
    LEAVE,
    START_ABOARD,
    DeploymentGame,
    ZoomGame,
    make_flyer,
    make_gunship,
    make_hovering_gunship,
    make_infantry,
    make_vehicle,
    make_walker,
)

ENEMY = {"enemy": make_infantry([60, 115])}


def test_z1_a_flyer_is_not_deployed_but_a_ground_unit_is():
    play = DeploymentGame({"jet": make_flyer(), "tank": make_vehicle(), "squad": make_infantry()}, ENEMY)
    assert play.offered_units == ["tank", "squad"]
    play.advance_until("deploy", "tank").step(0).advance_to_round(1)
    assert play["jet"].in_reserve
    assert not play["tank"].in_reserve


def test_z1_a_flyer_cannot_arrive_before_turn_2():
    play = ZoomGame({"jet": make_flyer()}, {}, dice=[6])
    assert play.offered_units != ["jet"]
    assert not play.get_events("reserve_roll")
    play.advance_to_round(2).fly_unit("jet")
    assert play.game.round == 2
    assert play["jet"].position == (60, 16.5)


@pytest.mark.parametrize(("squad_count", "limit"), [(1, 0), (2, 1), (3, 1), (4, 2)])
@pytest.mark.parametrize("flyer_count", [0, 3])
def test_z1_reserve_limit_is_half_the_ground_units_regardless_of_flyer_count(squad_count, limit, flyer_count):
    army = {f"squad{index}": make_infantry() for index in range(squad_count)} | {
        f"jet{index}": make_flyer() for index in range(flyer_count)
    }
    play = DeploymentGame(army, ENEMY).advance_to_round(1)  # Reserves as many units as is legal.
    assert sum(play[f"squad{index}"].in_reserve for index in range(squad_count)) == limit


def test_z1_flyer_passengers_are_excluded_from_the_reserve_limit():
    army = {"ship": make_gunship(), "passengers": make_infantry(aboard="ship"), "tank": make_vehicle()}
    assert not DeploymentGame(army, ENEMY).can_reserve("tank")
    assert DeploymentGame(army | {"squad": make_infantry()}, ENEMY).can_reserve("tank")


def test_z1_embarking_cannot_violate_the_reserve_limit_retroactively():
    army = {"ship": make_gunship(), "tank": make_vehicle(), "squad": make_infantry()}
    assert START_ABOARD in DeploymentGame(army, ENEMY).advance_until("deploy", "tank").step(0).actions
    assert START_ABOARD not in DeploymentGame(army, ENEMY).advance_until("deploy", "tank").step(DECLINE).actions


def test_z10_a_zooming_flyer_leaves_and_returns_next_turn_without_a_roll():
    play = ZoomGame({"jet": make_flyer([60, 100])}, {}).advance_until("flight", "jet").step(LEAVE)
    assert play["jet"].in_reserve
    assert play["jet"].conditions == ("ongoing reserves",)
    play.advance_to_round(2).fly_unit("jet")
    assert play["jet"].position == (60, 16.5)
    assert not play.get_events("reserve_roll")
    assert play.game.score == (0, 0)


def test_z10_a_flyer_can_leave_in_its_arrival_turn():
    play = ZoomGame({"jet": make_flyer()}, {}, dice=[3], side=1).advance_to_round(2)
    play.advance_until("entry", "jet").step(1).step(LEAVE - 4)
    assert play.get_effects("jet") == ["leave"]
    assert (play.game.round, play["jet"].in_reserve) == (2, True)


@pytest.mark.parametrize(("y", "can_leave"), [(82, False), (83, True)])
def test_z10_leaving_needs_an_edge_within_its_move(y, can_leave):
    assert (LEAVE in ZoomGame({"jet": make_flyer([60, y])}, {}).advance_until("flight", "jet").actions) == can_leave


def test_z10_a_flat_out_move_can_leave_the_board():
    play = ZoomGame({"jet": make_flyer([60, 100])}, {}, "shooting").step(FLAT_OUT_LEAVE)
    assert play["jet"].conditions == ("ongoing reserves",)


def test_z10_a_hovering_flyer_cannot_leave():
    play = ZoomGame({"ship": make_gunship([60, 115])}, {}).choose_hover("ship")
    assert max(y for _, y in play.destinations.values()) <= 118.5
    play.step_default().advance_until("stance", "ship")
    assert FLAT_OUT_LEAVE not in play.actions
    assert max(y for _, y in play.destinations.values()) <= 118.5


@pytest.mark.parametrize(("returning", "decision"), [(True, "entry"), (False, "mode")])
def test_z10_a_flyer_must_zoom_when_it_returns(returning, decision):
    play = ZoomGame({"ship": make_gunship(returning=returning, waiting=True)}, {}, round=2).choose(unit="ship")
    assert play.game.decision == decision


def test_z11_a_flyer_with_hover_may_arrive_hovering():
    play = ZoomGame({"ship": make_gunship(waiting=True)}, {}, round=2).choose(unit="ship").step(HOVER)
    play.step(CENTRE_ENTRY).step(FULL_MOVE_AHEAD)
    assert (play["ship"].position, play["ship"].airborne) == ((60, 10.5), False)


def test_z11_a_flyer_without_hover_arrives_zooming():
    play = ZoomGame({"jet": make_flyer(waiting=True)}, {}, round=2).choose(unit="jet").step(CENTRE_ENTRY)
    assert (play.game.decision, play["jet"].airborne) == ("flight", True)


@pytest.mark.parametrize("first", [0, 1])
def test_za_each_side_plays_all_three_phases_in_sequence(first):
    play = DeploymentGame({"squad": make_infantry()}, ENEMY, first).advance_to_round(2)
    phases = [(event.side, event.value) for event in play.get_events("phase")]
    turns = [(side, phase) for side in (first, 1 - first) for phase in ("movement", "shooting", "assault")]
    assert phases == [*turns, (first, "movement")]


@pytest.mark.parametrize(("dice", "rounds"), [([2], 5), ([3, 3], 6), ([3, 4, 6], 7)])
def test_za_round_6_needs_a_roll_of_3_and_round_7_a_roll_of_4(dice, rounds):
    play = ZoomGame({}, {}, dice=dice).advance_to_round(9)
    assert (play.game.over, play.game.round) == (True, rounds)
    assert play.get_needed_rolls("round") == [3, 4][: len(dice)]


@pytest.mark.parametrize(
    ("own_unit", "enemy_unit", "score"),
    [
        (make_infantry([60, 56.5]), None, 10),
        (make_infantry([60, 56.4]), None, 0),
        (make_walker([60, 57]), None, 0),
        (make_vehicle([60, 57]), None, 0),
        (make_infantry([60, 56], models=6), make_infantry([60, 63.5]), 0),
        (make_infantry([60, 57]), make_infantry([60, 63.6]), 10),
        (make_infantry([60, 57]), make_walker([60, 63]), 0),
        (make_infantry([60, 57]), make_vehicle([60, 63]), 10),
        (make_infantry([60, 57]), make_hovering_gunship([60, 63], waiting=False), 10),
    ],
)
def test_za_uncontested_infantry_hold_an_objective_at_the_end(own_unit, enemy_unit, score):
    enemies = {"enemy": enemy_unit} if enemy_unit else {}
    play = ZoomGame({"own": own_unit}, enemies, round=5, side=1, objectives=[CENTRE])
    assert play.game.score == (0, 0)
    assert play.advance_to_round(9).game.score == (score, 0)


def test_za_objectives_score_nothing_before_the_end():
    assert ZoomGame({"squad": make_infantry(CENTRE)}, {}, objectives=[CENTRE]).advance_to_round(5).game.score == (0, 0)


def test_za_units_off_the_board_at_game_end_score_as_destroyed_with_their_passengers():
    army = {"ship": make_gunship(), "passengers": make_infantry(aboard="ship", points=30)}
    army |= {
        "truck": make_vehicle(CENTRE, transport=1),
        "safe": make_infantry(aboard="truck"),
        "jet": make_flyer([30, 30]),
    }
    play = ZoomGame(army, {}, round=5, side=1).advance_to_round(9)
    assert (play.game.score, play.game.winner) == ((0, 130), 1)
    assert play.get_effects() == ["off the table"]


@pytest.mark.parametrize("unit", [make_flyer(), make_vehicle()])
@pytest.mark.parametrize(("dice", "arrival_round", "rolls"), [([3], 2, [3]), ([2, 3], 3, [3, 3]), ([2, 2], 4, [3, 3])])
def test_zb_reserves_arrive_on_3_in_rounds_2_and_3_and_automatically_in_round_4(unit, dice, arrival_round, rolls):
    play = ZoomGame({"arriving": unit}, {}, dice=dice)
    assert play.advance_to_round(arrival_round)["arriving"].in_reserve
    assert not play.advance_to_round(arrival_round + 1)["arriving"].in_reserve
    assert play.get_needed_rolls("reserve") == rolls


@pytest.mark.parametrize(("side", "y", "heading"), [(0, 1.5, 0), (1, 118.5, 180)])
def test_zb_reserves_must_enter_from_their_own_edge(side, y, heading):
    armies = [{"tank": make_vehicle(waiting=True)}, {}][:: 1 - 2 * side]
    play = ZoomGame(*armies, round=2, side=side).advance_until("entry", "tank")
    assert DECLINE not in play.actions
    assert [end[1] for end in play.destinations.values()] == approx_position([y] * len(play.actions))
    assert play.step(CENTRE_ENTRY)["tank"].heading == heading


def test_zb_blocked_entry_points_delay_a_ground_unit_but_not_a_flyer():
    terrain = [make_rectangle("impassable", 2, 0, 120, 1), make_circle("impassable", 1, 3, 1)]
    army = {"tank": make_vehicle(waiting=True), "jet": make_flyer(waiting=True)}
    play = ZoomGame(army, {}, round=2, terrain=terrain).advance_to_round(3)
    assert (play["tank"].in_reserve, play["jet"].in_reserve) == (True, False)
