"""Conversion between a game's state record and a JSON position, for the keys that all rule sets share.

Compiled code validates nothing, so the record is built from validated values and never copied from input.
"""

import json
import math
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import ConfigDict

from flyer_env.core.board import SCORE_TOLERANCE, finish_game, finish_if_wiped_out, get_alive_mask, place_unit
from flyer_env.core.event_log import EventKind, EventLog
from flyer_env.core.geometry import get_side_heading
from flyer_env.core.state import NOBODY, ScenarioData, State
from flyer_env.core.transport import can_carry, embark_unit
from flyer_env.core.unit_ids import get_side, get_side_mask
from flyer_env.jit import f32, has_bit, iterate_bits, make_bit
from flyer_env.rules.position_format import POSITION_TOLERANCE, Notation, get_round
from flyer_env.scenario import Scenario, builtin_scenarios, load_scenario
from flyer_env.scenario.document import Document
from flyer_env.scenario.loader import is_builtin_name
from flyer_env.schema import BadValueError, Spec
from flyer_env.schema.placement_validation import PlacementValidator
from flyer_env.schema.position import FORMAT_VERSION, PositionSpec, UnitState, Version
from flyer_env.schema.scenario import HEADING_STEP
from flyer_env.schema.text import format_unknown_name
from flyer_env.schema.values import use_length_unit
from flyer_env.support.names import BuiltinName

from .seeds import create_rng_states

_DISABLED_LOG = EventLog.zeros(1)[0]


class _Header(Spec):
    """The keys that select the schema for the rest of the position."""

    model_config = ConfigDict(extra="ignore")

    version: Version = 1
    scenario: Any


def write_position(scenario: Scenario, game: State, script: tuple[int, ...]) -> dict[str, Any]:
    """Serialise `game` as a position. `script` holds the scripted die faces that have not been used."""
    notation, scenario_data = Notation(scenario.spec, scenario.unit_names), scenario.data[0]
    units = {unit_id: _write_unit(game, scenario_data, notation, unit_id) for unit_id in notation.names}
    is_builtin = scenario.name in builtin_scenarios() and scenario == load_scenario(BuiltinName(scenario.name))
    return {
        "version": FORMAT_VERSION,
        "scenario": scenario.name if is_builtin else scenario.to_dict(),
        "round": get_round(game),
        **({"over": True} if game.over else {}),
        "score": [float(points) for points in game.score],
        **scenario.rule_set.position_format.write(game, scenario_data, notation, units),
        "units": {notation.names[unit_id]: entry for unit_id, entry in units.items()},
        "dice": f"{game.rng_state:016x}",
        **({"scripted_dice": [int(face) for face in script]} if script else {}),
    }


def _write_unit(game: State, scenario: ScenarioData, notation: Notation, unit_id: int) -> dict[str, Any]:
    unit = game.units[unit_id]
    if not unit.models:
        return {"destroyed": True}
    entry: dict[str, Any] = {"reserve": True}
    if has_bit(game.on_table, unit_id):
        entry = {"at": notation.write_point(unit.x, unit.y), "heading": int(unit.heading) * HEADING_STEP}
    if has_bit(game.aboard, unit_id):
        entry = {"aboard": notation.names[int(unit.carrier)]}
    if has_bit(scenario.flyers & ~game.airborne, unit_id):
        entry["hovering"] = True
    return entry | {"wounds": int(unit.wounds)}


def read_position(data: Any) -> tuple[Scenario, np.ndarray, tuple[int, ...]]:
    """Validate the position `data`. Raise `ScenarioError` if it is invalid.

    Returns:
        The scenario, a one-element state array that the driver resumes unless the game is over,
        and the scripted die faces.
    """
    document = Document("position", data)
    try:
        scenario = _read_scenario(document.validate(_Header).scenario)
        with use_length_unit(scenario.spec.length_unit):
            position = document.validate(scenario.rule_set.position_format.schema)
        return scenario, _build_record(scenario, position), position.scripted_dice
    except BadValueError as error:
        raise document.build_error(str(error), error.key_path) from None


def _read_scenario(source: Any) -> Scenario:
    """Resolve a built-in name or embedded data. Paths are rejected, so that loading a position reads no file."""
    if isinstance(source, Scenario):
        return source
    if isinstance(source, dict):
        try:
            text = json.dumps(source)
        except (TypeError, ValueError, RecursionError):
            raise BadValueError("an embedded scenario must be plain JSON data", "scenario") from None
        return _load_embedded_scenario(text)
    if not (isinstance(source, str) and is_builtin_name(source)):
        message = format_unknown_name("built-in scenario", source, builtin_scenarios())
        raise BadValueError(f"{message} (any other is embedded, not named)", "scenario")
    return load_scenario(BuiltinName(source))


@lru_cache(maxsize=8)
def _load_embedded_scenario(text: str) -> Scenario:
    """Load a scenario from JSON `text`. Cached, because a host may send the same one before every move."""
    return load_scenario(json.loads(text))


def _build_record(scenario: Scenario, position: PositionSpec) -> np.ndarray:
    rules, notation, scenario_data = scenario.rule_set, Notation(scenario.spec, scenario.unit_names), scenario.data[0]
    state = rules.state.zeros(1)
    game: State = state[0]
    game.rng_state = create_rng_states(position.seed, 1)[0] if position.dice is None else position.dice
    game.round, game.winner, game.airborne = position.round, NOBODY, scenario_data.flyers

    entries: dict[int, UnitState] = {}
    for name, entry in position.units.items():
        unit_id = notation.parse_unit_id(name, "units")
        if unit_id in entries:
            raise BadValueError(f"{notation.names[unit_id]} is listed twice", "units")
        entries[unit_id] = entry
    board = PlacementValidator(scenario.spec, enemy_gap=-math.inf, tolerance=POSITION_TOLERANCE)
    for unit_id in notation.names:
        entry = entries.get(unit_id) or UnitState()
        if not entry.destroyed:
            _read_strength(game, scenario_data, notation, unit_id, entry)
            _read_location(game, scenario_data, notation, board, unit_id, entry)
    for unit_id in iterate_bits(game.in_reserve):
        _read_carrier(game, scenario_data, notation, unit_id, entries.get(unit_id) or UnitState())
    _read_result(game, scenario_data, position)
    rules.position_format.read(game, scenario_data, notation, position, entries)
    return state


def _read_strength(game: State, scenario: ScenarioData, notation: Notation, unit_id: int, entry: UnitState) -> None:
    """Set `models` and `wounds`. At most one model is wounded, so either value implies the other."""
    max_models, model_wounds = int(scenario.profiles[unit_id].models), int(scenario.profiles[unit_id].wounds)
    max_wounds = max_models * model_wounds
    for key, count, limit in (("models", entry.models, max_models), ("wounds", entry.wounds, max_wounds)):
        if count and count > limit:
            raise notation.build_error(unit_id, key, f"it has {limit} at full strength, so not {count}")
    wounds = entry.wounds or (entry.models or max_models) * model_wounds
    models = math.ceil(wounds / model_wounds)
    if entry.models not in (None, models):
        message = f"with {wounds} wounds left, at {model_wounds} a model, it has {models}"
        raise notation.build_error(unit_id, "models", message)
    game.units[unit_id].models, game.units[unit_id].wounds = models, wounds


def _read_location(
    game: State, scenario: ScenarioData, notation: Notation, board: PlacementValidator, unit_id: int, entry: UnitState
) -> None:
    profile, is_flyer, side = scenario.profiles[unit_id], has_bit(scenario.flyers, unit_id), get_side(unit_id)
    at, heading = entry.at, get_side_heading(side, 0)
    if entry.heading is not None:
        heading = get_side_heading(0, round(entry.heading / HEADING_STEP))
    uses_pinned_position = has_bit(scenario.placed, unit_id) and not (is_flyer and get_round(game) > 1)
    if uses_pinned_position and not (at or entry.reserve or entry.aboard):
        x, y = notation.write_point(profile.pinned_x, profile.pinned_y)
        at, heading = (x, y), profile.pinned_heading
    if not at:
        game.in_reserve |= make_bit(unit_id)
        return
    if entry.hovering:
        if not is_flyer:
            raise notation.build_error(unit_id, "hovering", "only a flyer can hover")
        game.airborne &= ~make_bit(unit_id)
    radius = float(profile.radius)
    if violation := board.pin_unit(side, notation.names[unit_id], at, radius, has_bit(game.airborne, unit_id)):
        raise notation.build_error(unit_id, "at", f"{2 * radius:.3g} across at [{at[0]:g}, {at[1]:g}], it {violation}")
    x, y = map(f32, notation.spec.to_centred(*at))
    place_unit(game, scenario, _DISABLED_LOG, EventKind.PLACE, unit_id, x, y, heading)


def _read_carrier(game: State, scenario: ScenarioData, notation: Notation, unit_id: int, entry: UnitState) -> None:
    if entry.aboard:
        carrier = notation.parse_unit_id(entry.aboard, "units", notation.names[unit_id], "aboard")
    elif has_bit(scenario.loaded, unit_id) and not entry.reserve:
        carrier = int(scenario.profiles[unit_id].first_carrier)
    else:
        return
    if notation.spec.units[notation.kinds[unit_id]].type != "infantry":
        raise notation.build_error(unit_id, "aboard", "only infantry ride in transports")
    if get_side(carrier) != get_side(unit_id) or not can_carry(game, scenario, carrier, unit_id):
        raise notation.build_error(unit_id, "aboard", f"{notation.names[carrier]} is no friendly transport with room")
    embark_unit(game, _DISABLED_LOG, unit_id, carrier)


def _compute_casualty_score(game: State, scenario: ScenarioData, side: int) -> float:
    """Compute the score of `side` for the enemy models that have been destroyed."""
    points = 0.0
    for enemy in iterate_bits(scenario.all_units & get_side_mask(1 - side)):
        profile = scenario.profiles[enemy]
        lost_models = int(profile.models) - int(game.units[enemy].models)
        points += float(profile.points) * lost_models / int(profile.models)
    return scenario.destroyed_score * points


def _read_result(game: State, scenario: ScenarioData, position: PositionSpec) -> None:
    max_objective_score = scenario.objective_score * len([*iterate_bits(scenario.objectives)]) * scenario.rounds
    scores = position.score or [_compute_casualty_score(game, scenario, side) for side in (0, 1)]
    for side, score in enumerate(scores):
        enemies = iterate_bits(scenario.all_units & get_side_mask(1 - side))
        points = sum(float(scenario.profiles[enemy].points) for enemy in enemies)
        max_score = max_objective_score + scenario.destroyed_score * points
        if score > max_score * (1 + SCORE_TOLERANCE):
            raise BadValueError(f"side {'AB'[side]} can score at most {max_score:g} in this scenario", "score", side)
        game.score[side] = score
    finish_if_wiped_out(game, _DISABLED_LOG)
    if game.over and not position.over:
        loser = "B" if get_alive_mask(game) & get_side_mask(0) else "A"
        raise BadValueError(f"side {loser} has nothing left, so the game would be over", "units")
    if position.over and not game.over:
        finish_game(game, _DISABLED_LOG, game.score[0] - game.score[1])
