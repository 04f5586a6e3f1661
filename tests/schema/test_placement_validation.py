"""Validation of pinned units and deployment zones. A flak detachment has a diameter of 2.4."""

import pytest

from flyer_env.scenario import ScenarioError, load_scenario

IMPASSABLE_CIRCLE = {"kind": "impassable", "circle": [30, 24, 2]}


def make_pinned_entry(unit, x, y):
    return {"unit": unit, "at": [x, y]}


def make_impassable_rectangle(*corners):
    return [{"kind": "impassable", "rectangle": corners}]


@pytest.mark.parametrize(
    ("valid_keys", "invalid_keys", "message"),
    [
        ({"deployment_depth": 2.4}, {"deployment_depth": 2.3}, "does not fit a deployment zone 2.3 deep"),
        (
            {"terrain": make_impassable_rectangle(0, 0, 57, 12)},
            {"terrain": make_impassable_rectangle(0, 0, 58, 12)},
            r"armies\[0\]\[0\].*what is left",
        ),
        (
            {"terrain": make_impassable_rectangle(3, 36, 60, 48)},
            {"terrain": make_impassable_rectangle(2, 36, 60, 48)},
            r"armies\[1\]\[0\].*what is left",
        ),
        (
            {"table": [2.8, 48], "deployment_depth": 4.8, "terrain": [], "armies": [["flak"] * 2, ["flak"]]},
            {"table": [2.8, 48], "deployment_depth": 4.8, "terrain": [], "armies": [["flak"] * 3, ["flak"]]},
            r"armies\[0\]\[2\].*what is left",
        ),
        ({"table": [2.6, 48], "terrain": []}, {"table": [2.5, 48], "terrain": []}, "tanks.*not fit the table"),
    ],
)
def test_armies_must_fit_deployment_zones(canonical_scenario, valid_keys, invalid_keys, message):
    data = canonical_scenario.to_dict() | {"objectives": [], "armies": [["flak"], ["flak"]]}
    load_scenario(data | valid_keys)
    with pytest.raises(ScenarioError, match=message):
        load_scenario(data | invalid_keys)


@pytest.mark.parametrize(
    ("legal", "illegal", "message"),
    [
        (make_pinned_entry("flak", 1.2, 20), make_pinned_entry("flak", 1.1, 20), "not wholly on the table"),
        (make_pinned_entry("fighter", 20, 47.25), make_pinned_entry("fighter", 20, 47.5), "not wholly on the table"),
        (make_pinned_entry("flak", 33.2, 24), make_pinned_entry("flak", 33.1, 24), "impassable"),
        (make_pinned_entry("fighter", 30, 24), make_pinned_entry("flak", 30, 24), "impassable"),
        (make_pinned_entry("flak", 52.4, 20), make_pinned_entry("flak", 52.3, 20), "overlaps 'flak'"),
        (make_pinned_entry("flak", 13.5, 20), make_pinned_entry("flak", 13.4, 20), "within 1 of the enemy's 'flak'"),
        (make_pinned_entry("fighter", 10, 20), make_pinned_entry("flak", 10, 20), "overlaps 'flak'"),
    ],
)
def test_pinned_units_must_have_legal_coordinates(canonical_scenario, legal, illegal, message):
    def load_with_entry(entry):
        armies = [[make_pinned_entry("flak", 10, 20)], [make_pinned_entry("flak", 50, 20), entry]]
        return load_scenario(canonical_scenario.to_dict() | {"terrain": [IMPASSABLE_CIRCLE], "armies": armies})

    assert load_with_entry(legal).spec.armies[1][1].at == tuple(legal["at"])
    with pytest.raises(ScenarioError, match=rf"armies\[1\]\[1\].*{message}"):
        load_with_entry(illegal)


def test_flyers_and_reserves_need_no_deployment_cell(canonical_scenario):
    data = canonical_scenario.to_dict() | {"terrain": make_impassable_rectangle(0, 0, 60, 12)}
    load_scenario(data | {"armies": [["fighter", {"unit": "flak", "reserve": True}], ["flak"]]})
    with pytest.raises(ScenarioError, match="does not fit"):
        load_scenario(data | {"armies": [["fighter", "flak"], ["flak"]]})


def test_deployment_keeps_enemy_gap_from_pinned_units(canonical_scenario):
    data = canonical_scenario.to_dict() | {"table": [2.6, 48], "deployment_depth": 2.4, "objectives": [], "terrain": []}
    load_scenario(data | {"armies": [["flak"], [make_pinned_entry("flak", 1.3, 4.7)]]})
    with pytest.raises(ScenarioError, match="does not fit"):
        load_scenario(data | {"armies": [["flak"], [make_pinned_entry("flak", 1.3, 4.5)]]})
