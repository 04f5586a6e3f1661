"""Scenario sources, hashing, caching and pickling."""

import copy
import json
import pickle

import pytest

from flyer_env.scenario import ScenarioError, builtin_scenarios, load_scenario, read_template


def test_hash_is_stable_across_processes_and_releases(canonical_scenario):
    assert canonical_scenario.hash == "746398bb2a40"


@pytest.mark.parametrize(("old", "new"), [("rounds: 5", "rounds: 4"), ("ap: -2", "ap: -3"), ("interceptor", "hover")])
def test_changed_value_changes_hash(canonical_scenario, load_edited, old, new):
    assert load_edited(old, new).hash != canonical_scenario.hash


def test_stat_line_order_is_normalized(canonical_scenario):
    data = canonical_scenario.to_dict()
    data["units"] = dict(reversed(data["units"].items()))
    assert list(load_scenario(data).spec.units) == list(canonical_scenario.spec.units)


def test_to_dict_round_trips_through_json(load_edited):
    scenario = load_edited("[fighter,", "[{unit: fighter, at: [9, 9], heading: 45},")
    reloaded = load_scenario(json.loads(json.dumps(scenario.to_dict())))
    assert (reloaded.spec, reloaded.hash) == (scenario.spec, scenario.hash)


def test_pickle_omits_scenario_data_and_deepcopy_returns_self(canonical_scenario):
    data = canonical_scenario.data
    unpickled = pickle.loads(pickle.dumps(canonical_scenario))
    assert copy.deepcopy(canonical_scenario) is canonical_scenario
    assert canonical_scenario.data is data
    assert "data" not in vars(unpickled)
    assert unpickled == canonical_scenario
    assert unpickled.data.tobytes() == data.tobytes()


def test_files_are_not_cached(load_edited):
    assert [load_edited("rounds: 5", f"rounds: {rounds}").spec.rounds for rounds in (3, 4)] == [3, 4]


def test_builtin_is_cached_and_usable_as_template(load_file):
    skirmish = load_scenario("sortie/skirmish")
    assert skirmish.name in builtin_scenarios()
    assert load_scenario("Sortie/Skirmish") is load_scenario(skirmish) is skirmish
    assert load_file(read_template("sortie/skirmish")).hash == skirmish.hash


@pytest.mark.parametrize("lookup_function", [load_scenario, read_template])
def test_unknown_name_suggests_closest_match(lookup_function):
    with pytest.raises(ScenarioError, match="did you mean 'sortie/skirmish'"):
        lookup_function("sortie/skirmsh")


def test_template_is_symmetric_and_not_a_builtin(load_file):
    spec = load_file(read_template()).spec
    assert spec.armies[0] == spec.armies[1]
    objectives = {spec.to_centred(*point) for point in spec.objectives}
    assert objectives == {(-x, -y) for x, y in objectives}
    terrain = set(spec.build_terrain_records().tolist())
    assert terrain == {(kind, -x, -y, *sizes) for kind, x, y, *sizes in terrain}
    assert not any("template" in name for name in builtin_scenarios())
