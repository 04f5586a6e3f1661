"""Parsing and validation of scenario fields, in every accepted spelling."""

import pytest

from flyer_env.core.geometry import TerrainKind
from flyer_env.scenario import ScenarioError, load_scenario
from flyer_env.schema import ScenarioSpec


def test_canonical_file_parses_to_expected_values(canonical_scenario):
    spec = canonical_scenario.spec
    assert (spec.version, spec.rules, spec.rounds) == (1, "sortie", 5)
    assert (spec.table, spec.deployment_depth) == ((60, 48), 12)
    assert spec.objectives == ((12, 24), (30, 24), (48, 24))
    assert (spec.scoring.objective, spec.scoring.destroyed) == (50, 1)
    lances = spec.weapons["wing_lances"]
    assert (lances.range, lances.dice, lances.hit, lances.ap) == (22, 2, 4, -1)
    assert lances.traits == {"front arc", "skyfire", "anti-tank"}
    assert spec.weapons["bomb_bay"].range == 0
    fighter, infantry = spec.units["fighter"], spec.units["infantry"]
    assert (fighter.models, fighter.caf, fighter.save, fighter.jink, fighter.radius) == (1, 0, 5, 5, 0.75)
    assert fighter.weapons == ("wing_lances", "nose_guns")
    assert (infantry.jink, infantry.base_radius) == (None, 0.5)
    assert infantry.radius == pytest.approx(0.5 + 0.5 * 2**0.5)
    assert [entry.unit for entry in spec.armies[1][:3]] == ["fighter", "bomber", "bomber"]
    assert dict(spec.flyer_rules) == {
        "hit_on": 6,
        "always_in_sight": True,
        "overwatch": True,
        "reserve_orders": ("advance", "march"),
    }


def test_terrain_records_are_measured_from_the_centre(canonical_scenario):
    assert canonical_scenario.spec.build_terrain_records().tolist() == [
        (TerrainKind.OBSTRUCTING, -10, -6, 0, 0, 4),
        (TerrainKind.OBSTRUCTING, 10, 6, 0, 0, 4),
        (TerrainKind.DIFFICULT, 0, 0, 4, 3, 0),
    ]


@pytest.mark.parametrize("convert_case", [str, str.upper, str.lower, str.title])
def test_rule_book_notation_parses_to_canonical_spec(canonical_scenario, load_file, rule_book_text, convert_case):
    loaded = load_file(convert_case(rule_book_text))
    assert (loaded.spec, loaded.hash) == (canonical_scenario.spec, canonical_scenario.hash)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("[60, 48]", '60" × 48"'),
        ("deployment_depth: 12", "Deployment Depth: 12.0 inches"),
        ("rounds: 5", "version: 1"),
        ("rounds: 5", "description: Dawn raid"),
        ("range: 22", "range: 22″"),
        ("range: 22", "range: 22\u00a0in"),
        ("hit: 4+, ap: -1", "hit: “4+”, ap: –1"),
        ("ap: 0", "ap: -0.0"),
        ("ap: 0", "ap: -"),
        ("[26, 21, 34, 27]", "[34, 21, 26, 27]"),
        ("[skyfire, tracking]", "'tracking; Sky Fire'"),
        ("[wing_lances, nose_guns]", "'Wing_Lances, nose_guns'"),
        ("[fighter, bomber", "[{Unit: Fighter}, bomber"),
        ("armies:", "flyer_rules: {reserve_orders: [March, Advance]}\narmies:"),
    ],
)
def test_alternative_spelling_preserves_hash(canonical_scenario, load_edited, old, new):
    assert load_edited(old, new).hash == canonical_scenario.hash


def test_flame_has_a_default_range_and_a_dash_is_no_save(canonical_scenario):
    data = canonical_scenario.to_dict()
    data["weapons"]["rifles"] = {"dice": 1, "hit": 4, "traits": "Flame"}
    data["weapons"]["battle_gun"]["traits"] = ['Blast (5")']
    data["units"]["infantry"]["save"] = "-"
    spec = load_scenario(data).spec
    assert spec.weapons["rifles"].range == 8
    assert spec.weapons["battle_gun"].traits == {"blast (5)"}
    assert spec.units["infantry"].save is None


def test_army_entries_keep_position_heading_and_reserve(load_edited):
    entries = "[{unit: fighter, at: [30, 40], heading: -22.5}, {unit: tanks, reserve: yes}, bomber"
    army = load_edited("[fighter, bomber", entries).spec.armies[0]
    assert [(entry.unit, entry.at, entry.heading, entry.reserve) for entry in army[:3]] == [
        ("fighter", (30, 40), 337.5, False),
        ("tanks", None, None, True),
        ("bomber", None, None, False),
    ]


def test_length_unit_is_set_by_the_schema(load_edited):
    class MetricSpec(ScenarioSpec):
        length_unit = "centimetres"

    data = {
        "rules": "metric",
        "table": "180 cm x 120cm",
        "deployment_depth": 30,
        "scoring": {"objective": 1, "destroyed": 1},
        "armies": [["a"], ["a"]],
    }
    assert MetricSpec.model_validate(data).table == (180, 120)
    with pytest.raises(ValueError, match="a length in centimetres"):
        MetricSpec.model_validate(data | {"terrain": [{"kind": "difficult", "circle": [9, 9, '4"']}]})
    with pytest.raises(ScenarioError, match="a length in inches"):
        load_edited("range: 22", "range: 22 cm")


@pytest.mark.parametrize(
    ("old", "new", "line", "key", "message"),
    [
        ("rules: sortie", "rules: sorty", 2, "rules", "did you mean 'sortie'"),
        ("rules: sortie", "rule: sortie", 2, "rule", "did you mean 'rules'"),
        ("rules: sortie", "", 3, "rules", "required"),
        ("rounds: 5", "version: 2\nweather: rain", 4, "version", "needs a newer flyer-env"),
        ("rounds: 5", "ronds: 5", 4, "ronds", "did you mean 'rounds'"),
        ("rounds: 5", "rounds: 5\nrounds: 6", 5, "rounds", "duplicate key, first given on line 4"),
        ("rounds: 5", "rounds: 5\nRounds: 6", 5, "rounds", "duplicate key"),
        ("rounds: 5", "rounds: true", 4, "rounds", "expected a number, not true"),
        ("rounds: 5", "rounds: 21", 4, "rounds", "less than or equal to 20"),
        ("rounds: 5", "rounds: 2.5", 4, "rounds", "integer"),
        ("rounds: 5", "rounds:", 4, "rounds", "not nothing"),
        ("[60, 48]", "[60, .nan]", 3, "table[1]", "not nan"),
        ("[60, 48]", "[.inf, 48]", 3, "table[0]", "not inf"),
        ("[60, 48]", "[60]", 3, "table", "expected [width, depth]"),
        ("depth: 12", "depth: 23.5", 5, "deployment_depth", "must be less than 23.5"),
        ("depth: 12", "depth: 12,5", 5, "deployment_depth", "comma"),
        ("[48, 24]]", "[61, 24]]", 6, "objectives[2]", "off the 60 by 48 table"),
        ("[48, 24]]", "[48, 24]" + ", [1, 1]" * 6 + "]", 6, "objectives", "at most 8"),
        ("destroyed: 1", "destroyed: -1", 7, "scoring.destroyed", "greater than or equal to 0"),
        ("kind: difficult", "kind: dificult", 11, "terrain[2].kind", "did you mean 'difficult'"),
        ("[40, 30, 4]", "[63, 51, 4]", 10, "terrain[1]", "wholly off"),
        ("[26, 21, 34, 27]", "[-5, 21, 0, 27]", 11, "terrain[2]", "wholly off"),
        ("[26, 21, 34, 27]", "[26, 21, 26, 27]", 11, "terrain[2].rectangle", "no area"),
        (", circle: [20, 18, 4]", "", 9, "terrain[0]", "either a circle or a rectangle"),
        ("ap: -1", "ap: 1", 14, "weapons.wing_lances.ap", "write -1"),
        ("hit: 4+", "hit: 7+", 14, "weapons.wing_lances.hit", "from 2+ to 6+"),
        ("range: 22, ", "", 14, "weapons.wing_lances.range", "needs a range"),
        ("range: 22", "range: -22", 14, "weapons.wing_lances.range", "greater than or equal to 0"),
        ("dice: 2, ", "", 14, "weapons.wing_lances.dice", "required"),
        ("skyfire, anti", "skyfier, anti", 14, "weapons.wing_lances.traits[1]", "did you mean 'skyfire'"),
        ("anti-tank", "rear arc", 14, "weapons.wing_lances.traits", "does not combine with 'rear arc'"),
        ("anti-tank", "flame, blast (3)", 14, "weapons.wing_lances.traits", "does not combine"),
        ("point defence", "point defence, flame", 15, "weapons.nose_guns.traits", "does not combine"),
        ("[bombing run]", "[bombing run, front arc]", 16, "weapons.bomb_bay.traits", "does not combine"),
        ("{dice: 3", "{range: 3, dice: 3", 16, "weapons.bomb_bay.range", "takes no range"),
        ("  rifles:", "  Battle_Gun:", 19, "weapons.battle_gun", "duplicate key"),
        ("move: 30", "move: 0", 22, "units.fighter.move", "above 0"),
        ("interceptor", "jink (4+)", 22, "units.fighter.traits", "does not combine"),
        ("models: 2", "traits: [hover]", 24, "units.flak.traits", "flyers only"),
        ("[flak_rack]", "[flack_rack]", 24, "units.flak.weapons[0]", "did you mean 'flak_rack'"),
        ("[flak_rack]", "[bomb_bay]", 24, "units.flak.weapons[0]", "flyers only"),
        ("[fighter,", "[figther,", 29, "armies[0][0]", "did you mean 'fighter'"),
        ("[fighter,", "[{unit: fighter, heading: 90},", 29, "armies[0][0].heading", "pinned"),
        ("[fighter,", "[{unit: fighter, at: [9, 9], heading: 30},", 29, "armies[0][0].heading", "22.5"),
        ("[fighter,", "[{unit: flak, at: [9, 9], reserve: true},", 29, "armies[0][0].reserve", "either"),
        ("[fighter,", "[{unit: fighter, reserve: true},", 29, "armies[0][0].reserve", "ground units"),
        ("[fighter,", "[" + "fighter," * 26, 29, "armies[0]", "at most 32"),
        ("armies:", "armies:\n  - [flak]", 28, "armies", "seat 1's army]"),
        ("armies:", "flyer_rules: {reserve_orders: []}\narmies:", 28, "flyer_rules.reserve_orders", "at least 1"),
    ],
)
def test_invalid_value_reports_file_line_and_key(load_edited, old, new, line, key, message):
    with pytest.raises(ScenarioError) as exception_info:
        load_edited(old, new)
    assert f"mine.yaml, line {line}: {key}: " in str(exception_info.value)
    assert message in str(exception_info.value)


def test_terrain_may_extend_past_the_board_edge(load_edited):
    assert load_edited("[40, 30, 4]", "[62, 50, 4]").spec.terrain[1].circle == (62, 50, 4)
