"""The player protocol, the built-in bots, and the loading of players by name."""

from .corrections import Corrector, OptionArrays, match_decisions, narrow_options, select_near_best
from .doctrine import DOCTRINES, DoctrinePlayer, check_doctrines
from .invocation import GameOrigin, request_action, request_actions, reseed_player
from .loading import (
    PLAYERS,
    POLICY_FILE,
    PlayerFactory,
    PlayerSource,
    build_player_factory,
    is_player,
    list_player_names,
    load_player,
)
from .opponent import Opponent, select_linear_policy_actions
from .player import BatchPlayer, DecisionBatch, Player, get_player_name, needs_previews, unwrap_player
from .random import RandomPlayer
from .weighted import get_linear_policy_weights, has_shipped_weights

__all__ = [
    "DOCTRINES",
    "PLAYERS",
    "POLICY_FILE",
    "BatchPlayer",
    "Corrector",
    "DecisionBatch",
    "DoctrinePlayer",
    "GameOrigin",
    "Opponent",
    "OptionArrays",
    "Player",
    "PlayerFactory",
    "PlayerSource",
    "RandomPlayer",
    "build_player_factory",
    "check_doctrines",
    "get_linear_policy_weights",
    "get_player_name",
    "has_shipped_weights",
    "is_player",
    "list_player_names",
    "load_player",
    "match_decisions",
    "narrow_options",
    "needs_previews",
    "request_action",
    "request_actions",
    "reseed_player",
    "select_linear_policy_actions",
    "select_near_best",
    "unwrap_player",
]
