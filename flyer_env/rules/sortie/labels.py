"""Text descriptions of options and conditions, and the appearance of units."""

from collections.abc import Callable

from flyer_env.core.decisions import DECLINE
from flyer_env.core.geometry import QUARTER_TURN
from flyer_env.core.unit_ids import get_unit_id
from flyer_env.jit import has_bit

from ..common.labels import describe_cell, describe_entry, describe_ground_move, describe_turn, get_route
from ..interface import FiringArc, OptionDescription, UnitAppearance, UnitNames
from .mechanics.flight import TURN_COUNT
from .scenario.schema import SortieSpec
from .state import ORDERS, ScenarioData, State, Step


def _describe_leg(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    actor = int(game.current_frame.actor)
    (start, end, destination_text, length_text) = get_route(game, unit_names, option)
    if game.current_frame.step == Step.LEG:
        return OptionDescription(
            f"{unit_names.names[actor]} flies {length_text} to {destination_text} before turning",
            actor,
            path=(start, end),
        )
    turn = describe_turn(int(game.options.actions[option]) % TURN_COUNT - QUARTER_TURN)
    path = (unit_names.to_file_frame(game.start_x, game.start_y), start, end)
    return OptionDescription(
        f"{unit_names.names[actor]} {turn} and flies {length_text} to {destination_text}", actor, path=path
    )


_MOVE_DESCRIBERS: dict[int, Callable[[State, UnitNames, int], OptionDescription]] = {
    Step.DEPLOY: describe_cell,
    Step.ENTRY: describe_entry,
    Step.LEG: _describe_leg,
    Step.TURN: _describe_leg,
    Step.MOVE: describe_ground_move,
}


def describe_option(game: State, scenario: ScenarioData, unit_names: UnitNames, option: int) -> OptionDescription:
    """Describe the legal option at index `option`."""
    step, side, actor = game.current_frame.step, int(game.current_frame.side), int(game.current_frame.actor)
    action, names = int(game.options.actions[option]), unit_names.names
    if step in _MOVE_DESCRIBERS:
        return _MOVE_DESCRIBERS[step](game, unit_names, option)
    own_id, enemy_id = get_unit_id(side, action), get_unit_id(1 - side, action)
    if step in (Step.DEPLOY_UNIT, Step.ACTIVATE, Step.FIRER):
        verb = "deploy" if step == Step.DEPLOY_UNIT else "activate" if step == Step.ACTIVATE else "fire with"
        return OptionDescription(f"{verb} {names[own_id]}", own_id)
    if step == Step.ORDER:
        return OptionDescription(f"order {names[actor]}: {ORDERS[action].title()}", actor)
    if step == Step.OVERWATCH:
        if action == DECLINE:
            return OptionDescription(f"no Overwatch at {names[actor]}", None, actor)
        return OptionDescription(f"{names[own_id]} fires Overwatch at {names[actor]}", own_id, actor)
    if step == Step.HOVER:
        airborne = has_bit(int(game.airborne), actor)
        decline_text, accept_text = ("returns to Reserve", "hovers") if airborne else ("takes off", "keeps hovering")
        return OptionDescription(f"{names[actor]} {decline_text if action == DECLINE else accept_text}", actor)
    if step == Step.INTERCEPT:
        choice_text = (
            "does not intercept" if action == DECLINE else f"intercepts with {unit_names.weapons[actor][action]}"
        )
        return OptionDescription(f"{names[actor]} {choice_text}", actor)
    weapon = unit_names.weapons[actor][game.current_frame.weapon]
    if action == DECLINE:
        return OptionDescription(f"{names[actor]} holds fire with {weapon}", actor)
    return OptionDescription(f"{names[actor]} fires {weapon} at {names[enemy_id]}", actor, enemy_id)


def list_conditions(game: State, unit_id: int) -> tuple[str, ...]:
    """Return the names of the conditions that the unit is in."""
    return ("pinned",) if has_bit(int(game.pinned), unit_id) else ()


def get_appearance(spec: SortieSpec, kind: str) -> UnitAppearance:
    """Return the silhouette and firing arcs of the stat line `kind`."""
    unit, arcs = spec.units[kind], []
    for name in unit.weapons:
        traits = spec.weapons[name].traits
        if "bombing run" not in traits:
            width = 180 if traits & {"front arc", "rear arc"} else 360
            bearing = 180 if "rear arc" in traits else 0
            arcs.append(FiringArc(name, spec.weapons[name].range, bearing, width, "skyfire" in traits))
    has_bombs, has_flak = len(arcs) < len(unit.weapons), any(arc.anti_air for arc in arcs)
    if unit.is_flyer:
        return UnitAppearance("gunship" if "hover" in unit.traits else "bomber" if has_bombs else "fighter", (*arcs,))
    return UnitAppearance("flak" if has_flak else "infantry" if unit.type == "infantry" else "tank", (*arcs,))
