"""Parsing and validation of stat lines."""

import pytest
from helpers.dogfight import (
    build_dogfight_scenario,
    make_air_transport,
    make_flak,
    make_flyer,
    make_infantry,
    make_vehicle,
    make_war_engine,
)

from flyer_env import ScenarioError, load_scenario

STAT_LINE = {"speed": 10, "range": 10, "firepower": 1, "assault": 1, "armour": 4}


def load_unit(unit):
    return load_scenario(build_dogfight_scenario({"unit": unit}, {"other": make_vehicle()}))


def test_free_form_stats_hash_equal_to_canonical_stats():
    formatted = {"speed": "35 cm", "range": "15CM", "firepower": "5", "armour": "6+", "traits": "Transport(4)"}
    assert load_unit(make_air_transport(type="Flier", **formatted)).hash == load_unit(make_air_transport()).hash
    with_dashes = make_war_engine(type="War-Engine", range="-", firepower="–")
    assert load_unit(with_dashes).hash == load_unit(make_war_engine(range=0, firepower=0)).hash


@pytest.mark.parametrize(
    ("unit", "message"),
    [
        (make_flyer(speed='22"'), "speed: expected a length in centimetres"),
        (make_flyer(speed=4), "speed: a flyer must fly 5 cm"),
        (make_flyer(speed=201), "speed: .* 200"),
        (make_flyer(armour=7), "armour: expected a roll from 2"),
        (make_flyer(firepower=1, traits=["flak"]), "traits: 'flak' is for ground units"),
        (make_flak(firepower=0), "firepower: flak needs firepower"),
        (make_flak(range="-"), "range: a model with firepower needs a range"),
        (make_flak(traits=["flack"]), "did you mean 'flak'"),
        (make_infantry(traits=["transport (2)"]), "infantry cannot be a transport"),
        (make_vehicle(traits=["transport (2)", "transport (3)"]), "one transport capacity"),
        (make_vehicle(wounds=2), "unknown key 'wounds'"),
        (make_vehicle(including=STAT_LINE), "including.models: .* fewer than 1"),
        (make_flyer(models=2, including=STAT_LINE), "including: flyers and transports have only one kind"),
        (make_flak(models=2, including=STAT_LINE | {"traits": "flak"}), "including.traits: only one"),
        (make_vehicle(aboard="other"), "unknown transport 'other'"),
    ],
)
def test_an_invalid_stat_line_raises_a_specific_error(unit, message):
    with pytest.raises(ScenarioError, match=message):
        load_unit(unit)
