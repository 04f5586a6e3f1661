"""The static part of a game, as plain data, so that rendering a replay does not need the rules."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from flyer_env.core.limits import MAX_MODELS, MAX_OBJECTIVES, MAX_TERRAIN, MAX_UNITS, MAX_WEAPONS
from flyer_env.scenario import Scenario
from flyer_env.schema.values import MAX_LENGTH
from flyer_env.simulation.game import Game

MAX_COORDINATE = 4 * MAX_LENGTH  # Terrain and scattered templates may lie partly off the board.
Length = Annotated[float, Field(ge=0, le=MAX_COORDINATE)]
Size = Annotated[float, Field(gt=0, le=MAX_LENGTH)]
Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Score = Annotated[float, Field(ge=0, le=1e9)]
Degrees = Annotated[float, Field(ge=-360, le=360)]


class StoredModel(BaseModel):
    """Base class of the immutable records in a replay file."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class WeaponArc(StoredModel):
    """A weapon's firing arc, as the rule set's `get_appearance` reports it."""

    weapon: str
    range: Length
    bearing: Degrees
    width: Degrees
    anti_air: bool


class Piece(StoredModel):
    """A detachment's static attributes, at full strength."""

    side: Literal[0, 1]
    tag: str
    kind: str
    shape: Literal["fighter", "bomber", "gunship", "flak", "tank", "walker", "infantry"]
    radius: Length
    models: int = Field(ge=1, le=2 * MAX_MODELS)
    wounds: int = Field(ge=1, le=10_000)
    destroyed_score: Score  # The enemy's score for destroying all of its models.
    arcs: tuple[WeaponArc, ...] = Field(max_length=4 * MAX_WEAPONS)

    @property
    def flies(self) -> bool:
        """Whether the detachment is a flyer."""
        return self.shape in ("fighter", "bomber", "gunship")


class TerrainPiece(StoredModel):
    """A terrain piece: a circle if `radius` is positive, otherwise a rectangle."""

    kind: Literal["difficult", "obstructing", "impassable"]
    centre: tuple[Coordinate, Coordinate]
    half_size: tuple[Length, Length]
    radius: Length


class Board(StoredModel):
    """The board's size, terrain and objectives, and each detachment's `Piece` by unit id."""

    name: str
    table: tuple[Size, Size]
    length_unit: Literal["inches", "centimetres"]
    rounds: int
    deployment_depth: Length
    terrain: tuple[TerrainPiece, ...] = Field(max_length=MAX_TERRAIN)
    objectives: tuple[tuple[Coordinate, Coordinate], ...] = Field(max_length=MAX_OBJECTIVES)
    objective_range: Length
    objective_score: Score
    pieces: dict[int, Piece] = Field(max_length=MAX_UNITS)


@lru_cache(maxsize=32)
def build_board(scenario: Scenario) -> Board:
    """Extract the static rendering data of `scenario`."""
    spec, scenario_data, unit_names = scenario.spec, scenario.data[0], scenario.unit_names
    pieces = {}
    for unit in Game(scenario, 0, previews=False).units.values():
        shape, arcs = scenario.rule_set.get_appearance(spec, unit_names.kinds[unit.id])
        pieces[unit.id] = {
            "side": unit.side,
            "tag": unit_names.tags[unit.id],
            "kind": unit_names.kinds[unit.id],
            "shape": shape,
            "radius": round(float(scenario_data.profiles[unit.id].radius), 3),
            "models": unit.models,
            "wounds": unit.wounds,
            "destroyed_score": spec.scoring.destroyed * float(scenario_data.profiles[unit.id].points),
            "arcs": [arc._asdict() for arc in arcs],
        }
    boxes = [(piece.kind, piece.rounded_box) for piece in spec.terrain]
    terrain = [{"kind": kind, "centre": box[:2], "half_size": box[2:4], "radius": box[4]} for kind, box in boxes]
    spec_keys = ("table", "length_unit", "rounds", "deployment_depth", "objectives")
    return Board.model_validate(
        {key: getattr(spec, key) for key in spec_keys}
        | {
            "name": scenario.name,
            "terrain": terrain,
            "objective_range": scenario_data.objective_range,
            "objective_score": spec.scoring.objective,
            "pieces": pieces,
        }
    )
