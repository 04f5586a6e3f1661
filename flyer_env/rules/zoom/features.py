"""The features that `zoom` adds to the common ones."""

from typing import Annotated

from ..common import features as common


class GameFeatures(common.GameFeatures):
    """The features of the whole game, from the acting side's perspective."""

    decision: Annotated[list[float], 16, "1 for the question being asked"]
    own_turn: Annotated[float, "1 in our own turn"]
    ending: Annotated[float, "the chance that the game ends with this round"]


class UnitFeatures(common.UnitFeatures):
    """The features of one unit."""

    aboard: Annotated[float, "1 for a passenger"]
    snap_shots: Annotated[float, "1 if shaken, stunned or evading"]
    evading: Annotated[float, "1 if evading"]
    crippled: Annotated[float, "1 if immobilised or under Locked Velocity"]
    weapons_left: Annotated[float, "those that are neither spent nor destroyed, over 6"]


class Preview(common.Preview):
    """The features of one legal option."""

    leaves: Annotated[float, "1 for leaving the table"]
    boards: Annotated[float, "1 for boarding a ground transport, 2 for a flyer"]
    hovers: Annotated[float, "1 for choosing to hover"]
    skyfire: Annotated[float, "1 for choosing Skyfire"]
    one_use: Annotated[float, "1 for a missile or a bomb"]
    cargo: Annotated[float, "the value of its passengers; the features for objectives are then theirs"]
    room: Annotated[float, "how far a zooming flyer could fly next, ahead or to a side, before the edge"]
    hunted: Annotated[float, "expected value lost to zooming enemies that it would be well ahead of"]
    forfeit: Annotated[float, "expected value lost by being off the table when the game ends"]
    late_gain: Annotated[float, "`objective_gain`, times the square of the game's progress"]
    late_distance: Annotated[float, "`objective_distance`, times the same"]
