"""The observation: each record is one row of float32 features, in the deciding side's frame.

Stored policies name the features that they read, so a feature never changes its meaning: add a new one. Values are
in units of an average detachment's points, and distances in units of 24" (60 cm). A rule set subclasses a record to
set its own number of decisions or orders, and to append features.
"""

from enum import IntEnum
from typing import Annotated

from flyer_env.core.features import FeatureColumns
from flyer_env.jit import Record, list_labels

from ..terrain_features import TERRAIN_FEATURES


class Role(IntEnum):
    """A detachment's tactical role. Flak is any ground detachment with an anti-air weapon."""

    FLYER = 0
    FLAK = 1
    VEHICLE = 2
    INFANTRY = 3


ROLES = list_labels(Role)


class GameFeatures(Record):
    """The features of the game as a whole."""

    decision: Annotated[list[float], 15, "1 for the question being asked"]
    progress: Annotated[float, "the round, over the number of rounds; 0 in deployment"]
    rounds_left: Annotated[float, "rounds after this one, over 5"]
    last_round: Annotated[float, "1 in the last round"]
    lead: Annotated[float, "own score less the enemy's, in quarters of the stake"]
    objective_lead: Annotated[float, "objectives that we would take now less theirs, over their number"]
    projected_lead: Annotated[float, "`lead` at the end, if nothing else changed"]
    objective_weight: Annotated[float, "an objective's score, as a share of that plus a detachment's"]
    initiative: Annotated[float, "1 if we won the last roll-off"]
    move_left: Annotated[float, "of the flight in progress"]
    weapon: Annotated[float, "the slot of the weapon being aimed, over 6"]


class UnitFeatures(Record):
    """The features of one detachment."""

    on_table: Annotated[float, "1 if on the table"]
    in_reserve: Annotated[float, "1 if in Reserve or not yet deployed"]
    airborne: Annotated[float, "1 for a flyer that is not hovering"]
    x: Annotated[float, "-1 at our left edge to 1 at our right"]
    y: Annotated[float, "-1 at our edge to 1 at the enemy's"]
    heading_x: Annotated[float, "its heading, to our right"]
    heading_y: Annotated[float, "its heading, away from us"]
    health: Annotated[float, "the share of its wounds left"]
    order: Annotated[list[float], 4, "1 for its order; an enemy's is 0 until revealed"]
    waiting: Annotated[float, "1 if yet to act in this phase"]
    may_fire: Annotated[float, "1 if it may still fire this round"]
    may_overwatch: Annotated[float, "1 if it may still react with fire to an enemy's move"]
    pinned: Annotated[float, "1 if it cannot fire: pinned in a fight, or broken"]
    cover: Annotated[float, "0.5 in difficult terrain, 1 in obstructing"]
    acting: Annotated[float, "1 for the detachment that the question is about"]
    role: Annotated[list[float], 4, "1 for its role"]
    value: Annotated[float, "its points at full strength"]
    move: Annotated[float, "its Move"]
    radius: Annotated[float, "of its disc"]
    wounds: Annotated[float, "at full strength, over 10"]
    save: Annotated[float, "the chance of surviving an ordinary hit"]
    range: Annotated[float, "of its longest weapon"]
    ground_punch: Annotated[float, "expected value destroyed by all its fire at an average ground enemy"]
    air_punch: Annotated[float, "the same at an average enemy flyer"]


class ObjectiveFeatures(Record):
    """The features of one objective."""

    x: Annotated[float, "as for units"]
    y: Annotated[float, "as for units"]
    own_strength: Annotated[float, "ours in range, over 20"]
    enemy_strength: Annotated[float, "theirs in range, over 20"]


class Summary(Record):
    """The aggregate features of one army, of any size. Values are fractions of a starting army, times 3."""

    role: Annotated[list[float], 4, "value left in each role"]
    unhurt: Annotated[list[float], 4, "the same, counting wounded models pro rata"]
    waiting: Annotated[float, "detachments yet to act in this phase, over 8"]
    flyers_waiting: Annotated[float, "value in Reserve that may yet enter this round"]
    flyers_over_table: Annotated[float, "value airborne over the table"]
    ground_fire_left: Annotated[float, "`ground_punch` on the table that may still fire this round"]
    air_fire_left: Annotated[float, "`air_punch` on the table that may still fire this round"]
    ground_fire_ready: Annotated[float, "the part of `ground_fire_left` with a ground enemy in range"]
    air_fire_ready: Annotated[float, "the part of `air_fire_left` with an airborne enemy in range"]
    ground_fire_near: Annotated[float, '`ground_punch` on the ground, fading as enemies go 8" out of range']
    sheltered: Annotated[float, "value on the ground, times the `air_punch` of the flak that covers it"]
    advance: Annotated[float, "its ground detachments' mean `y`, from its own edge"]
    objective_distance: Annotated[float, "from each objective to its nearest ground detachment, on average"]
    objective_strength: Annotated[float, "its strength in range of objectives, over 20 for each"]
    in_cover: Annotated[float, "value in cover"]
    pinned: Annotated[float, "value pinned"]


class Preview(Record):
    """The features of one legal option. In their meanings, "it" is the detachment that the option is for."""

    declines: Annotated[float, "1 for standing still, staying in Reserve, holding fire or not hovering"]
    order: Annotated[list[float], 4, "1 for its order, or the order on offer"]
    role: Annotated[list[float], 4, "1 for its role; a hovering flyer is a vehicle"]
    value: Annotated[float, "the points of its living models"]
    health: Annotated[float, "the share of its wounds left"]
    slot: Annotated[float, "the action's number, over 96: which unit, weapon or move"]
    waiting: Annotated[float, "1 if it has yet to act in this phase"]
    x: Annotated[float, "where it ends up, or where its target is"]
    y: Annotated[float, "where it ends up, or where its target is"]
    flank: Annotated[float, "how far that is from the centre line, 0 to 1"]
    heading_y: Annotated[float, "its heading there, away from us"]
    distance: Annotated[float, "moved"]
    ground_damage: Annotated[float, "expected value that its guns destroy on the ground"]
    air_damage: Annotated[float, "expected value that its guns destroy in the air"]
    bomb_damage: Annotated[float, "expected value that its bombs destroy"]
    later_damage: Annotated[float, 'the same for its guns, with 8" more range; for a reaction, what it gives up']
    fight: Annotated[float, "expected value won less value lost, in a charge"]
    kill: Annotated[float, "the expected share of its target's remaining wounds"]
    silenced: Annotated[float, "`kill` times the fire that the target still has this round"]
    flak_damage: Annotated[float, "the part of the damage that falls on flak"]
    overwatch_risk: Annotated[float, "expected value lost to fire in reaction to this move"]
    threat: Annotated[float, "expected value lost if all that can still fire did so from where it stands"]
    later_threat: Annotated[float, "the same if enemies move first"]
    danger: Annotated[float, "`threat` as a share of its value, at most 1"]
    cover: Annotated[float, "0.5 in difficult terrain, 1 in obstructing"]
    objective_gain: Annotated[float, "the change in objectives held less lost from its being there, or its shot"]
    at_objective: Annotated[float, "1 in range of an objective"]
    objective_distance: Annotated[float, "to the range of the nearest objective that we do not hold without it"]
    enemy_distance: Annotated[float, "to the nearest enemy, at most 2; before a turn, to the best target"]
    umbrella: Annotated[float, "value of friends under its flak, shared with other flak over them"]
    shelter: Annotated[float, "`air_punch` of friendly flak that covers it"]


def build_feature_columns(
    decisions: tuple[str, ...],
    orders: tuple[str, ...],
    game: type[Record] = GameFeatures,
    units: type[Record] = UnitFeatures,
    previews: type[Record] = Preview,
) -> dict[str, FeatureColumns]:
    """Return a rule set's feature columns by observation key, given its labels and its record subclasses."""
    labels_by_field = {"decision": decisions, "order": orders, "role": ROLES, "unhurt": ROLES}
    return {
        "game": FeatureColumns(game, labels_by_field),
        "units": FeatureColumns(units, labels_by_field),
        "objectives": FeatureColumns(ObjectiveFeatures, labels_by_field),
        "terrain": TERRAIN_FEATURES,
        "summary": FeatureColumns(Summary, labels_by_field),
        "previews": FeatureColumns(previews, labels_by_field),
    }
