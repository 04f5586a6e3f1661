"""The observation and preview features that `dogfight` adds to the common ones."""

from typing import Annotated

from ..common import features as common

Orders = Annotated[list[float], 5, "1 for its order, or the order on offer"]


class GameFeatures(common.GameFeatures):
    """Features of the whole game."""

    decision: Annotated[list[float], 13, "1 for the question being asked"]
    assault_phase: Annotated[float, "1 in the Assault phase, close combat included"]
    free_turn: Annotated[float, "1 if the flight in progress still has its free turn"]


class UnitFeatures(common.UnitFeatures):
    """Features of one detachment."""

    order: Annotated[list[float], 5, "1 for its order"]
    markers: Annotated[float, "its blast markers, over 6"]
    aboard: Annotated[float, "1 for a passenger"]
    delayed: Annotated[float, "1 for a flyer that left the table and may not come back yet"]
    assault: Annotated[float, "its total at full strength, over 20"]
    capacity: Annotated[float, "the models that it can carry at full strength, over 12"]
    war_engine: Annotated[float, "1 for a war engine"]


class Preview(common.Preview):
    """Features of one legal option."""

    order: Orders
    later_damage: Annotated[
        float, "the same for its guns with 20 cm more range; for a leg, after the best way to fly on"
    ]
    fight: Annotated[float, "expected value won less value lost, in a dogfight or an assault"]
    markers: Annotated[float, "its blast markers, over 6"]
    suppression: Annotated[float, "the blast markers that its shot is expected to place"]
    later_fight: Annotated[float, "the best `fight` that it could still go on to this turn"]
    fight_risk: Annotated[float, "the loss in the worst fight that an enemy could still force this turn"]
    move_left: Annotated[float, "of its flight, after this option"]
    turn_cost: Annotated[float, "45° turns that this leg uses, the free one included"]
    cargo: Annotated[float, "1 for loading, -1 for unloading"]
    delivery: Annotated[float, "the change in objectives held less lost from loading or unloading"]
    haul: Annotated[float, "the passenger's `objective_distance`: positive for loading, negative for unloading"]
    pickup: Annotated[float, "the best `haul` among friends that it could load there"]
