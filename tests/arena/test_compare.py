import json
from pathlib import Path

import numpy as np
import pytest

from flyer_agents import compare, match
from flyer_agents.arena.compare import has_conflicting_verdicts
from flyer_env import load_scenario

DUEL = "sortie/duel"


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make_army(*units):
    return {"stat_lines": DUEL, "army": list(units)}


def test_compare_finds_the_better_army_and_reports_unit_statistics_per_army():
    weak, strong = make_army("infantry"), make_army("bomber", "flak", "infantry", "infantry")
    result = compare(weak, strong, [DUEL, "sortie/raid"], ["scripted", "greedy"], 60, workers=1)
    assert (result.better, result.depends_on_pilot, result.score.games) == ("B", False, 240)
    assert [army["points"] for army in result.armies] == [40, 250]
    units = {(statistics.army, statistics.unit): statistics for statistics in result.units}
    assert [statistics.count for statistics in units.values()] == [1, 1, 1, 2]
    assert units["B", "bomber"].damage_dealt > 20 > units["A", "infantry"].damage_dealt
    assert units["B", "bomber"].survival == 1 > 0.3 > units["A", "infantry"].survival
    assert units["B", "bomber"].objectives == 0 < units["B", "infantry"].objectives


def test_swapping_seats_cancels_an_asymmetric_board():
    board = load_scenario(DUEL).to_dict() | {"objectives": [[18, 4]]}
    assert match("scripted", "scripted", board, 200).armies[0].score > 0.7
    result = compare(f"{DUEL}:A", f"{DUEL}:B", board, "scripted", 200, workers=1)
    assert (result.better, result.score.score) == (None, 0.5)
    assert "within noise" in str(result)


def write_house_rule(path, **changes):
    """Army A's bombers win on the plain scenario, and lose to objectives that are worth far more."""
    armies = [["bomber"] * 3, ["infantry"] * 3]
    data = load_scenario(DUEL).to_dict() | {"armies": armies, "flyer_rules": {"hit_on": 2}}
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(data | {"scoring": {"objective": 1000, "destroyed": 0}} | changes))


def test_compare_defaults_to_the_armies_own_scenario_and_to_strong_pilots():
    write_house_rule("house.json", rounds=1)
    result = compare("house.json:A", "house.json:B", games=60, workers=1)
    assert result == compare("house.json:A", "house.json:B", "house.json", games=60, workers=1)
    assert ([*result.by_pilot], [*result.by_table]) == (["champion", "scripted"], ["house"])
    assert "Army B is better on average" in str(result)
    assert compare("house.json:A", "house.json:B", DUEL, "scripted", 60, workers=1).better == "A"


@pytest.mark.parametrize(
    ("a", "b", "expected_boards"),
    [
        ("house.json:A", "same.json:B", ["house"]),
        ("house.json:A", f"{DUEL}:B", ["house", DUEL]),
        ("house.json:A", "other/house.json:B", ["house (A)", "house (B)"]),
        (make_army("flak"), "house.json:B", ["house"]),
        (make_army("flak") | {"stat_lines": "house.json"}, make_army("flak"), ["house"]),
        (make_army("flak"), make_army("flak"), ["sortie/battle", DUEL, "sortie/raid", "sortie/skirmish"]),
    ],
)
def test_compare_plays_every_distinct_scenario_that_an_army_comes_from(a, b, expected_boards):
    write_house_rule("house.json")
    write_house_rule("same.json", armies=[["flak"], ["flak"]])
    write_house_rule("other/house.json", rounds=2)
    assert [*compare(a, b, pilots="random", games=2, workers=1).by_table] == expected_boards


def test_a_verdict_that_depends_on_the_pilot_is_flagged():
    air, ground = make_army("bomber", "bomber", "bomber", "infantry"), make_army("infantry", "infantry", "infantry")
    result = compare(air, ground, DUEL, ["scripted", "scripted,entry=never"], 100, workers=1)
    assert [score.verdict for score in result.by_pilot.values()] == [1, -1]
    assert "depends on the pilot" in str(result)
    assert not result.depends_on_table


def test_equal_pilots_near_the_significance_threshold_are_rarely_flagged():
    rng = np.random.default_rng(0)
    flags = [has_conflicting_verdicts([*(rng.random((3, 200, 2)) < 0.55).astype(float)]) for _ in range(400)]
    assert np.mean(flags) < 0.06


def test_default_boards_that_an_army_does_not_fit_are_skipped_and_reported():
    large_army = make_army(*["mob"] * 20) | {
        "units": {"mob": {"type": "infantry", "points": 9, "models": 12, "move": 5, "save": 6}}
    }
    result = compare(large_army, large_army, pilots="random", games=2, workers=1)
    assert DUEL not in result.by_table
    assert "sortie/skirmish" in result.by_table
    assert any(DUEL in reason for reason in result.left_out)
