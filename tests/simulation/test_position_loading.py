"""Defaults and validation of hand-written positions."""

import math
from functools import reduce

import pytest
from helpers.random_games import iterate_decisions

from flyer_env import FlyerError, Game, load_scenario
from flyer_env.rules import RULE_SETS

TAGS = [f"{side}{slot}" for side in "AB" for slot in range(1, 7)]
DESTROYED = {"destroyed": True}
ENGAGED_UNITS = {"A5": {"at": [18, 10]}, "B6": {"at": [18, 13]}}  # Tanks and infantry, under half an inch apart.


@pytest.fixture
def load_position(scenario):
    return lambda **keys: Game.from_dict({"scenario": scenario, "round": 2, "seed": 0, **keys}, record=True)


def get_units_by_tag(game):
    return {unit.name.split()[0]: unit for unit in game.units.values()}


def make_phase_keys(phase, step=None, **units):
    """Build position keys for `phase`, with Advance as every detachment's default order."""
    entries = {tag: {"order": "advance"} | units.get(tag, {}) for tag in TAGS}
    entries |= {tag: DESTROYED for tag, entry in units.items() if entry == DESTROYED}
    return {"phase": phase, "units": entries} | ({"in_progress": step} if step else {})


def test_minimal_position_defaults_to_start_of_round(load_position):
    units = {
        "A1": DESTROYED,
        "a3 Gunship": {"at": [25, 8], "hovering": True},
        "A4 flak": {"at": ['10"', 5], "heading": 45, "wounds": 3},
        "B6": {"at": [20, 22], "models": 2},
    }
    game = load_position(round=3, score=[40, 75], units=units)
    assert (game.decision, game.side, game.round, game.score, game.events) == ("order", 0, 3, (40, 75), [])
    unit_states = {
        tag: (unit.position, unit.heading, unit.models, unit.wounds, unit.in_reserve, unit.airborne)
        for tag, unit in get_units_by_tag(game).items()
    }
    assert unit_states["A1"] == (None, None, 0, 0, False, False)
    assert unit_states["A2"] == (None, None, 1, 3, True, True)
    assert unit_states["A3"] == ((25, 8), 0, 1, 4, False, False)
    assert unit_states["A4"] == ((10, 5), 45, 2, 3, False, False)
    assert unit_states["B5"] == (None, None, 3, 3, True, False)
    assert unit_states["B6"] == ((20, 22), 180, 2, 2, False, False)
    list(iterate_decisions(game))
    assert [event.value for event in game.events if event.kind == "round"] == [4]


def test_round_0_without_units_equals_initial_state(load_position, scenario):
    initial_game = Game(scenario, dice=[1, 6])
    game = load_position(round=0, initiative=1)
    assert (game.side, game.options(), game.units) == (1, initial_game.options(), initial_game.units)


def test_omitted_pinned_unit_defaults_to_scenario_coordinates(load_position, scenario):
    data = scenario.to_dict()
    for slot in (0, 3):
        data["armies"][0][slot] |= {"at": [12.3, 4.5], "heading": 90}
    first, second = (get_units_by_tag(load_position(scenario=data, round=number)) for number in (1, 2))
    assert [(unit.position, unit.heading) for unit in (first["A1"], second["A4"])] == [((12.3, 4.5), 90)] * 2
    assert second["A1"].in_reserve


def test_seed_determines_rng_state_and_defaults_to_random(load_position, scenario):
    def get_rng_state(**seed):
        return Game.from_dict({"scenario": scenario, "round": 2, **seed}).to_dict()["dice"]

    assert get_rng_state(seed=2**63) == get_rng_state(seed=str(2**63))
    assert len({get_rng_state(seed=1), get_rng_state(seed=2), get_rng_state(), get_rng_state()}) == 4


def test_enemies_in_contact_are_engaged_so_infantry_are_pinned_and_they_fight(load_position):
    game = load_position(**make_phase_keys("movement", **ENGAGED_UNITS), next_side=1)
    assert game.to_dict()["units"]["A5 tanks"]["engaged_with"] == ["B6 infantry"]
    assert [option.label for option in game.options()][-1] == "activate B5 tanks"
    game = load_position(**make_phase_keys("first fire", **ENGAGED_UNITS))
    assert [event.text for event in game.events if event.kind == "fight"] == ["A5 tanks fights B6 infantry"]


def test_engaged_with_decides_at_engagement_zone_boundary(load_position, scenario):
    distance = sum(scenario.spec.units[kind].radius for kind in ("tanks", "infantry")) + 0.999
    for engaged_with in ([], ["B6 infantry"]):
        game = load_position(
            units={"A5": {"at": [18, 10], "engaged_with": engaged_with}, "B6": {"at": [18, 10 + distance]}}
        )
        assert game.to_dict()["units"]["A5 tanks"].get("engaged_with", []) == engaged_with


def test_partial_flight_resumes_with_remaining_move(load_position):
    step = {"decision": "turn", "unit": "A2", "flown_from": [18, 1]}
    game = load_position(**make_phase_keys("movement", step, A2={"at": [18, 14]}))
    assert game.decision == "turn"
    assert max(math.dist(*option.path[1:]) for option in game.options()) == pytest.approx(25 - 13, abs=0.01)


def test_duplicate_weapon_name_has_numeric_suffix(load_position):
    step = {"decision": "target", "unit": "A1", "weapon": "Cannon (2)"}
    units = {"A1": {"at": [18, 10], "fired": ["cannon"]}, "B4": {"at": [15, 20]}, "B5": {"at": [21, 20]}}
    game = load_position(**make_phase_keys("advancing fire", step, **units))
    assert game.to_dict()["in_progress"] == {"decision": "target", "unit": "A1 fighter", "weapon": "cannon (2)"}


def test_the_default_score_counts_destroyed_models(load_position):
    assert load_position(units={"A2": {"wounds": 1}}).score == (0, 0)
    assert load_position(round=4, over=True, units={"A1": DESTROYED}).winner == 1
    assert load_position(score=[0, 0], units={"A1": DESTROYED}).score == (0, 0)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_default_score_equals_that_of_a_game_without_objectives(rules):
    scoring = {"objective": 0, "destroyed": 1.5}
    game = Game(load_scenario(f"{rules}/skirmish").to_dict() | {"scoring": scoring}, seed=0)
    list(iterate_decisions(game))
    position = game.to_dict()
    assert any(position.pop("score"))
    assert Game.from_dict(position).score == pytest.approx(game.score)


def test_winner_follows_from_score_or_elimination(load_position):
    assert load_position(round=4, over=True, score=[10, 20]).winner == 1
    assert load_position(round=4, over=True).winner is None
    assert load_position(over=True, score=[10, 20], units=dict.fromkeys(TAGS[6:], DESTROYED)).winner == 0


def test_flyer_in_reserve_keeps_last_order_in_finished_game(load_position):
    assert (
        get_units_by_tag(load_position(round=4, over=True, units={"A1": {"order": "first fire"}}))["A1"].order
        == "first fire"
    )


def make_unit_keys(tag, **entry):
    return {"units": {tag: entry}}


def make_movement_keys(decision, tag, entry=None, **step):
    return make_phase_keys("movement", {"decision": decision, "unit": tag, **step}, **{tag: entry or {}})


ON_BOARD = {"at": [18, 10]}
INVALID_POSITIONS = [
    ({"version": 2, "weather": "rain"}, "version: version 2 needs a newer flyer-env"),
    ({"scenario": "sortie/skirmsh"}, "did you mean 'sortie/skirmish'"),
    ({"scenario": "configs/scenarios/sortie/duel.yaml"}, "any other is embedded"),
    ({"scenario": {"rules": "sortie"}}, "scenario: table: this key is required"),
    ({"scenario": {"rules": object()}}, "plain JSON"),
    ({"scroe": [0, 0]}, "unknown key 'scroe'; did you mean 'score'"),
    ({"menu": [1, 2]}, "unknown key 'menu'"),
    ({"round": 5}, "round: this scenario's last round is 4"),
    ({"round": 1.5}, "round: "),
    ({"round": True}, "round: expected a number"),
    ({"round": 0, "phase": "orders"}, "round 0 is deployment"),
    ({"score": [math.nan, 0]}, "score[0]: expected a number"),
    ({"score": [0, 1e9]}, "score[1]: side B can score at most 585"),
    ({"score": [-1, 0]}, "score[0]: should be greater than or equal to 0"),
    ({"initiative": 2}, "initiative: should be less than or equal to 1"),
    ({"seed": -1}, "seed: expected a whole number"),
    ({"dice": "0123456789abcdef"}, "give either `seed`"),
    ({"seed": None, "dice": 7}, "dice: expected 16 hexadecimal digits"),
    ({"scripted_dice": [7]}, "scripted_dice[0]"),
    ({"over": True}, "the game lasts until round 4"),
    ({"over": True, "round": 4, "phase": "end"}, "phase: the game is over"),
    ({"units": dict.fromkeys(TAGS[:6], DESTROYED)}, "side A has nothing left"),
    ({"units": []}, "units: expected `key: value` pairs"),
    ({"units": {"A4": {}, "A4 flak": {}}}, "A4 flak is listed twice"),
    (make_unit_keys("A7"), "unknown detachment 'A7'"),
    (make_unit_keys("A4 tanks"), "unknown detachment 'A4 tanks'"),
    (make_unit_keys("A4", at=[35.5, 10]), "units.A4 flak.at: 2.4 across at [35.5, 10], it is not wholly on the table"),
    (make_unit_keys("A4", at=[1e300, 10]), "units.A4.at[0]: expected a length"),
    (make_unit_keys("A4", at=[8, 15]), "stands on impassable terrain"),
    ({"units": {"A4": ON_BOARD, "B4": {"at": [20, 10]}}}, "it overlaps 'A4 flak'"),
    (make_unit_keys("A4", **ON_BOARD, heading=10), "10 is not a multiple of 22.5"),
    (make_unit_keys("A4", heading=90), "heading: this needs `at`"),
    (make_unit_keys("A4", **ON_BOARD, reserve=True), "either in reserve or `at`"),
    (make_unit_keys("A4", reserve="yes"), "reserve: should be a valid boolean"),
    (make_unit_keys("A4", wounds=5), "wounds: it has 4 at full strength, so not 5"),
    (make_unit_keys("A4", models=3), "models: it has 2 at full strength"),
    (make_unit_keys("A4", models=1, wounds=3), "with 3 wounds left, at 2 a model, it has 2"),
    (make_unit_keys("A4", destroyed=True, **ON_BOARD), "a destroyed detachment takes no other key"),
    (make_unit_keys("A4", **ON_BOARD, hovering=True), "only a flyer can hover"),
    (make_unit_keys("A1", **ON_BOARD, hovering=True), "does not have the Hover trait"),
    (make_unit_keys("A3", **ON_BOARD), "starts in Reserve unless `hovering`"),
    (make_unit_keys("A1", order="first fire"), "in Reserve it takes advance or march, not first fire"),
    (make_unit_keys("A4", waiting=False), "does not apply in the orders phase"),
    (make_unit_keys("A4", **ON_BOARD, engaged_with=["B4"]), 'B4 flak is not an enemy that it stands within 1" of'),
    ({"units": ENGAGED_UNITS | {"A5": ON_BOARD | {"engaged_with": []}}}, "it is also engaged with B6 infantry"),
    ({"phase": "movement"}, "by the movement phase, every detachment has one"),
    (
        make_phase_keys("movement", A1=ON_BOARD | {"order": "charge"}),
        "in the air it takes first fire or advance or march",
    ),
    (make_phase_keys("movement", A4={"order": "march", "may_fire": True}), "may_fire: it cannot be"),
    (make_phase_keys("movement", A4={"fired": ["bombs"]}), "unknown weapon 'bombs'"),
    (make_phase_keys("end", {"decision": "move", "unit": "A4"}), "the end phase has no 'move' decision"),
    (make_movement_keys("move", "A4"), "A4 flak must be on the ground and free to move"),
    (make_movement_keys("move", "A4", DESTROYED), "A4 flak must be on the ground"),
    (make_movement_keys("move", "A4", ON_BOARD | {"waiting": True}), "waiting: it cannot be"),
    (make_movement_keys("move", "A4", ON_BOARD | {"order": "first fire"}), "on first fire, A4 flak does not move"),
    (
        make_movement_keys("move", "A4", ON_BOARD, weapon="flak gun"),
        "weapon: this does not apply to the decision 'move'",
    ),
    (make_phase_keys("movement", {"decision": "move", "unit": "B6"}, **ENGAGED_UNITS), "free to move"),
    (make_movement_keys("entry", "A1", ON_BOARD), "A1 fighter must be in Reserve"),
    (make_movement_keys("leg", "A4", ON_BOARD), "must be flying over the table"),
    (make_movement_keys("turn", "A1", ON_BOARD, move_left=31), 'at most 30" is left'),
    (make_movement_keys("turn", "A1", ON_BOARD, flown_from=[-1, 0]), "flown_from: this is off the table"),
    (make_movement_keys("overwatch", "A3", ON_BOARD, flown_from=[0, 30]), 'longer than the 20"'),
    (make_movement_keys("overwatch", "A4", ON_BOARD, flown_from=[18, 5]), "A4 flak is not making a flight"),
    (
        make_movement_keys("overwatch", "A4", ON_BOARD | {"order": "charge"}, charging=True),
        "if, and only if, it is a charge",
    ),
    (
        make_phase_keys("movement", {"decision": "overwatch", "unit": "A5", "charging": True}, **ENGAGED_UNITS),
        "not on charge",
    ),
    (make_movement_keys("intercept", "A2", ON_BOARD), "A2 bomber has no 'intercept' decision"),
    (make_movement_keys("bombing_run", "A2", ON_BOARD | {"order": "march"}), "has no 'bombing_run' decision"),
    (make_movement_keys("bombing_run", "A2", ON_BOARD, weapon="turret"), "has no such weapon left"),
    (make_movement_keys("point_defence", "A2", ON_BOARD | {"fired": ["turret"]}), "has no such weapon left"),
    (make_phase_keys("first fire", {"decision": "target", "unit": "A4"}, A4=ON_BOARD), "does not fire in this phase"),
]


@pytest.mark.parametrize(("keys", "reason"), INVALID_POSITIONS, ids=[reason for _, reason in INVALID_POSITIONS])
def test_invalid_position_reports_cause_before_compiled_code_runs(load_position, monkeypatch, keys, reason):
    monkeypatch.delattr(Game, "_run_command")
    with pytest.raises(FlyerError) as exception_info:
        load_position(**keys)
    assert reason in str(exception_info.value)


@pytest.mark.parametrize("key", ["scenario", "round", "score", "seed", "dice", "phase", "units"])
def test_values_too_large_for_repr_are_rejected(load_position, key):
    for value in (10**5000, reduce(lambda inner, _: [inner], range(5000), [])):
        with pytest.raises(FlyerError, match=f"^position: {key}"):
            load_position(**{key: value})


@pytest.mark.parametrize("data", [None, [], "sortie/duel", {}, {"scenario": "sortie/duel"}, {1: 2}])
def test_data_without_required_keys_is_rejected(data):
    with pytest.raises(FlyerError, match=r"^position: "):
        Game.from_dict(data)
