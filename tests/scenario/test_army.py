"""Army files, and replacing the armies of a scenario."""

import pytest

from flyer_env import ScenarioError, builtin_scenarios, load_scenario
from flyer_env.scenario import read_template
from flyer_env.scenario.army import Army, load_army, replace_armies

ARMY_YAML = """\
rules: sortie
weapons:
  rifles: {range: 30, dice: 2, hit: 3+}
units:
  infantry: {type: infantry, points: 55, models: 5, move: 5, save: 5+, weapons: [rifles]}
army:
  - infantry
  - {unit: infantry, reserve: true}
"""


def write_army_file(tmp_path, text):
    (path := tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return path


def test_replace_armies_keeps_stat_lines_with_conflicting_names(tmp_path):
    custom_army, builtin_army = load_army(write_army_file(tmp_path, ARMY_YAML)), load_army("sortie/duel:b")
    assert (custom_army.name, custom_army.points, builtin_army.name, builtin_army.points) == (
        "mine",
        110,
        "sortie/duel:B",
        210,
    )
    spec = replace_armies(load_scenario("sortie/raid"), custom_army, builtin_army).spec
    infantry = [spec.units[army[-1].unit] for army in spec.armies]
    assert [(unit.points, spec.weapons[unit.weapons[0]].range) for unit in infantry] == [(55, 30), (40, 8)]
    assert (spec.armies[0][1].reserve, spec.terrain) == (True, load_scenario("sortie/raid").spec.terrain)


def test_stat_lines_resolve_relative_to_the_army_file_and_can_be_overridden(tmp_path):
    (tmp_path / "table.yaml").write_text(read_template("sortie/duel"))
    text = "stat_lines: table.yaml\nweapons: {Rifles: {range: 9, dice: 1, hit: 5+}}\narmy: Bomber, infantry"
    army = load_army(write_army_file(tmp_path, text))
    assert (army.points, army.weapons["rifles"]["range"], army.weapons["bomb_bay"]["dice"]) == (130, 9, 5)


@pytest.mark.parametrize("name", builtin_scenarios())
def test_reinserting_extracted_armies_preserves_scenario_data(name):
    scenario = load_scenario(name)
    rebuilt = replace_armies(scenario, Army.from_scenario(scenario, 0), Army.from_scenario(scenario, 1))
    assert rebuilt.data.tobytes() == scenario.data.tobytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  - infantry", "  - infantri", r"line 7: army\[0\]: unknown unit 'infantri'; did you mean"),
        ("reserve: true", "at: [3, 3]", r"line 8: army\[1\].at: .*pins no unit"),
        ("points: 55", "points: lots", r"line 5: units.infantry.points"),
        ("[rifles]", "[rifle]", "line 5: .*did you mean 'rifles'"),
        ("rules: sortie", "", "give `rules`"),
        ("rules: sortie", "stat_lines: sortie/dual", "line 1: stat_lines: .*did you mean 'sortie/duel'"),
        ("rules: sortie", "rules: sortie\nversion: 2", "needs a newer"),
        ("army:", "armee:", "did you mean 'army'"),
        ("army:", "armies:", "this is a scenario"),
        ("  - infantry\n", "  - infantry\n" * 40, "army: at most 32"),
    ],
)
def test_invalid_army_file_reports_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(ScenarioError, match=message):
        load_army(write_army_file(tmp_path, ARMY_YAML.replace(old, new)))
