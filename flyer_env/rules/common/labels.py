"""Text descriptions of the options that the rule sets share."""

import math
from typing import NamedTuple

from flyer_env.core.decisions import DECLINE
from flyer_env.core.limits import HEADING_COUNT
from flyer_env.core.unit_ids import get_unit_id

from ..interface import OptionDescription, Point, UnitNames
from .mechanics.entries import EDGE_ENTRY_COUNT, FLANK_ENTRY_COUNT
from .mechanics.ground_moves import CHARGE_AT, STAND_STILL, TO_OBJECTIVE
from .state import State


class Route(NamedTuple):
    """The segment from the actor to an option's destination, with the destination and length as text."""

    start: Point
    end: Point
    destination_text: str
    length_text: str


def get_route(game: State, unit_names: UnitNames, option: int) -> Route:
    """Return the route of the legal option at index `option`."""
    unit = game.units[game.current_frame.actor]
    start = unit_names.to_file_frame(unit.x, unit.y)
    end = unit_names.to_file_frame(game.options.x[option], game.options.y[option])
    return Route(start, end, f"({end[0]:.1f}, {end[1]:.1f})", f"{math.dist(start, end):.1f}{unit_names.length_mark}")


def describe_turn(steps_right: int) -> str:
    """Describe a turn of `steps_right` heading steps, negative to the left."""
    degrees = steps_right * 360 / HEADING_COUNT
    return f"turns {abs(degrees):g}° {'right' if degrees > 0 else 'left'}" if degrees else "holds its course"


def describe_cell(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    """Describe deploying the actor in a grid cell."""
    actor, route = int(game.current_frame.actor), get_route(game, unit_names, option)
    return OptionDescription(f"deploy {unit_names.names[actor]} at {route.destination_text}", actor, path=(route.end,))


def describe_entry(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    """Describe entering from a board edge, or staying in Reserve."""
    actor, action = int(game.current_frame.actor), game.options.actions[option]
    route = get_route(game, unit_names, option)
    if action == DECLINE:
        return OptionDescription(f"{unit_names.names[actor]} stays in Reserve", actor)
    edge = "own" if action < EDGE_ENTRY_COUNT else "left" if action < EDGE_ENTRY_COUNT + FLANK_ENTRY_COUNT else "right"
    return OptionDescription(
        f"{unit_names.names[actor]} enters from its {edge} edge at {route.destination_text}", actor, path=(route.end,)
    )


def describe_exit(game: State, unit_names: UnitNames, option: int) -> OptionDescription:
    """Describe leaving a transport, or staying aboard."""
    actor, route = int(game.current_frame.actor), get_route(game, unit_names, option)
    name, carrier = unit_names.names[actor], unit_names.names[int(game.units[actor].carrier)]
    if game.options.actions[option] == DECLINE:
        return OptionDescription(f"{name} stays aboard {carrier}", actor)
    return OptionDescription(f"{name} gets out of {carrier} at {route.destination_text}", actor, path=(route.end,))


def describe_ground_move(
    game: State, unit_names: UnitNames, option: int, charge_verb: str = "charges"
) -> OptionDescription:
    """Describe a ground move. `charge_verb` is the verb for a move into contact."""
    actor, action = int(game.current_frame.actor), int(game.options.actions[option])
    name, (start, end, destination_text, length_text) = unit_names.names[actor], get_route(game, unit_names, option)
    if action == STAND_STILL:
        return OptionDescription(f"{name} stands still", actor, path=(start,))
    if action >= CHARGE_AT:
        target = get_unit_id(1 - int(game.current_frame.side), action - CHARGE_AT)
        return OptionDescription(
            f"{name} {charge_verb} {unit_names.names[target]}, {length_text} away", actor, target, (start, end)
        )
    objective_text = f" towards objective {action - TO_OBJECTIVE + 1} from its left" if action >= TO_OBJECTIVE else ""
    heading = int(game.options.heading[option]) * 360 / HEADING_COUNT
    return OptionDescription(
        f"{name} moves {length_text}{objective_text} to {destination_text}, facing {heading:g}°",
        actor,
        path=(start, end),
    )
