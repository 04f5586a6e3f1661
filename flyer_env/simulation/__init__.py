"""`Game` and `Batch`, the Python interfaces to the compiled core."""

from flyer_env.core.driver import Command
from flyer_env.core.event_log import EVENT_KINDS, EventKind
from flyer_env.core.features import FeatureColumns
from flyer_env.core.geometry import compute_length
from flyer_env.core.limits import ACTION_COUNT, MAX_ARMY, MAX_UNITS
from flyer_env.core.unit_ids import get_side, get_side_mask

from .batch import Batch
from .buffers import Buffers, Observation
from .events import Event
from .game import Detachment, Game, GameBase, Option, PositionSource, View
from .runner import Runner
from .seeds import create_rng_states, validate_seed
from .shot_odds import Odds, odds

__all__ = [
    "ACTION_COUNT",
    "EVENT_KINDS",
    "MAX_ARMY",
    "MAX_UNITS",
    "Batch",
    "Buffers",
    "Command",
    "Detachment",
    "Event",
    "EventKind",
    "FeatureColumns",
    "Game",
    "GameBase",
    "Observation",
    "Odds",
    "Option",
    "PositionSource",
    "Runner",
    "View",
    "compute_length",
    "create_rng_states",
    "get_side",
    "get_side_mask",
    "odds",
    "validate_seed",
]
