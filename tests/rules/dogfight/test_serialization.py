"""Validation and round trips of positions."""

import copy

import pytest
from helpers.dogfight import (
    FIVE_CM,
    FULL_SPEED,
    DogfightGame,
    build_position,
    make_fighter,
    make_flak,
    make_flyer,
    make_infantry,
)

from flyer_env import FlyerError, Game


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units": {"A1": {"order": "march"}}}, "order: must be normal, got march"),
        ({"units": {"A1": {"markers": 1, "broken": True}}}, "broken: requires a ground detachment"),
        (
            {"units": {"A1": {"at": [9, 9], "hovering": True}}},
            "hovering: must be false, since dogfight has no hovering",
        ),
        ({"units": {"B1": {"returns": 3}}}, "returns: requires a flyer in Reserve"),
        ({"units": {"A1": {"shot_by": ["B1"]}}}, "shot_by: .* enemies on flak orders"),
        ({"units": {"B1": {"at": [50, 50], "tracking": [1]}}}, "tracking: .* while an enemy is in flight"),
        ({"units": {"A1": {"fought": ["B1"]}}}, "fought: B1 guns is not an enemy flyer"),
        ({"units": {"A1": {"fought": ["A1"]}}}, "fought: A1 jet is not an enemy flyer"),
        (
            {"phase": "assault", "in_progress": {"decision": "opponent", "unit": "B1"}},
            "B1 guns must be flying over the table",
        ),
        ({"phase": "rally"}, "only a finished game"),
        ({"in_progress": {"decision": "move", "unit": "A1"}}, "must be on the ground"),
        (
            {"in_progress": {"decision": "leg", "unit": "A1", "move_left": 36}},
            "move_left: must be at most 35 cm under this order, got 36",
        ),
        ({"in_progress": {"decision": "target", "unit": "A1"}}, "the movement phase has no 'target' decision"),
    ],
)
def test_an_invalid_position_raises_a_specific_error(change, message):
    with pytest.raises(FlyerError, match=message):
        Game.from_dict(
            build_position({"jet": make_flyer([100, 100])}, {"guns": make_flak([50, 50])}, "movement") | change
        )


def test_a_position_in_mid_flight_preserves_flak_tracking():
    play = DogfightGame({"jet": make_fighter([100, 50])}, {"guns": make_flak([110, 60], range=10, order="flak")})
    game = Game.from_dict(play.fly_unit("jet", (0, FULL_SPEED)).game.to_dict(), record=True)
    game.step(game.options()[-1].action)
    assert [event.shot for event in game.events if event.kind == "fire"] == ["flak"]


def test_a_position_between_two_dogfights_preserves_the_fought_pairs():
    enemies = {"left": make_flyer([95, 105]), "ahead": make_flyer([100, 110]), "right": make_flyer([105, 105])}
    play = DogfightGame({"jet": make_flyer([100, 100])}, enemies, "assault").fly_unit("jet", (0, FIVE_CM)).end_flight()
    saved = play.roll(2, 1).choose(target="ahead").game.to_dict()
    assert saved["in_progress"] == {"decision": "opponent", "unit": "A1 jet"}
    assert saved["units"]["A1 jet"]["fought"] == ["B2 ahead"]
    assert Game.from_dict(saved).options() == play.game.options()

    one_sided = copy.deepcopy(saved)
    del one_sided["units"]["A1 jet"]["fought"]
    assert Game.from_dict(one_sided).to_dict() == saved


@pytest.mark.parametrize(
    ("make_unit", "phase", "first_phase"),
    [(make_flyer, "shooting", "assault"), (make_infantry, "assault", "close combat")],
)
def test_a_position_cannot_list_a_fight_before_its_phase(make_unit, phase, first_phase):
    data = build_position({"ours": make_unit([100, 100])}, {"theirs": make_unit([50, 50])}, phase)
    data["units"]["A1"]["fought"] = ["B1"]
    with pytest.raises(FlyerError, match=f"fought: must be empty before the {first_phase} phase"):
        Game.from_dict(data)
