"""Parsing and validation of scenarios and positions."""

import pytest
from helpers.zoom import (
    build_position,
    build_zoom_scenario,
    make_bomb,
    make_flyer,
    make_gun,
    make_infantry,
    make_vehicle,
    make_walker,
)

from flyer_env import FlyerError, Game, ScenarioError, load_scenario


def load_unit(unit, **keys):
    return load_scenario(build_zoom_scenario({"unit": unit}, {"other": make_vehicle()}, **keys))


def test_stat_line_spelling_variants_give_the_same_hash():
    typed = make_gun(range="48″", strength="6", ap="–") | {"traits": "Twin Linked, Front-Arc"}
    clean = make_flyer(None, make_gun("front arc", "twin-linked"), armour=[12, 11, 10])
    assert load_unit(make_flyer(None, typed, type="Flier", armour="12 / 11 / 10")).hash == load_unit(clean).hash
    assert load_unit(make_infantry(save="3+", invulnerable="-")).hash == load_unit(make_infantry(save=3)).hash


@pytest.mark.parametrize(
    ("unit", "message"),
    [
        (make_vehicle(armour=[10, 10]), "armour: .*front, side"),
        (make_vehicle(armour=None), "needs `armour`"),
        (make_vehicle(toughness=4), "toughness: this is only for the types infantry"),
        (make_vehicle(models=2), "models: a vehicle is one model"),
        (make_vehicle(wounds=2), "another name for `wounds`"),
        (make_vehicle(traits=["hover"]), "'hover' is only for the types flyer"),
        (make_flyer(traits=["hoover"]), "did you mean 'hover'"),
        (make_walker(transport=5), "transport: this is only for"),
        (make_vehicle(None, make_bomb()), "only a flyer carries bombs"),
        (make_flyer(None, make_bomb(traits=["bomb"])), "a bomb also needs 'blast'"),
        (make_flyer(None, make_gun("interceptor")), "cannot have 'interceptor'"),
        (make_flyer(None, make_gun("blast", "template")), "'blast'.*'template'"),
        (make_vehicle(None, make_gun(ap=7)), "ap: .*6"),
    ],
)
def test_invalid_stat_line_raises_with_the_cause(unit, message):
    with pytest.raises(ScenarioError, match=message):
        load_unit(unit)


def test_a_nexus_must_be_an_objective():
    with pytest.raises(ScenarioError, match=r"\[60, 61\] is not one of the objectives"):
        load_unit(make_vehicle(), objectives=[[60, 60]], nexus=[[60, 61]])


def test_scenario_with_no_guaranteed_arrival_is_rejected():
    with pytest.raises(ScenarioError, match="none is sure to arrive before round 4"):
        load_scenario(build_zoom_scenario({"jet": make_flyer()}, {"other": make_flyer()}, rounds=3))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units": {"A1": {"at": [9, 9], "hovering": True}}}, "Hover"),
        ({"units": {"B1": {"at": [50, 50], "evading": 1}}}, "evading: only a flyer"),
        ({"units": {"B1": {"at": [50, 50], "locked": True}}}, "locked"),
        ({"units": {"A1": {"at": [9, 9], "returning": True}}}, "returning"),
        ({"round": 8}, "round"),
        (
            {"flown_from": [10, 10]},
            r"must be on the table and within one flight of the flyer, got \[10(\.0)?, 10(\.0)?\]",
        ),
        ({"in_progress": {"decision": "flight", "unit": "B1"}}, "must be zooming"),
        ({"in_progress": {"decision": "target", "unit": "A1"}}, "the movement phase has no 'target' decision"),
    ],
)
def test_invalid_position_raises_with_the_cause(change, message):
    start = build_position({"jet": make_flyer([100, 100])}, {"guns": make_vehicle([50, 50])}, "movement", round=2)
    with pytest.raises(FlyerError, match=message):
        Game.from_dict(start | change)
