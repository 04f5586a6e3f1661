"""Fingerprints of a run's opponent, teacher and starting policy, which must not change when it resumes.

Run directories store these strings, so they cannot be replaced by the arena's hashes, which cover other inputs.
"""

import hashlib
import inspect
from contextlib import suppress
from pathlib import Path
from typing import Any

from flyer_env import Player
from flyer_env.bots import PlayerFactory, get_player_name, unwrap_player

from ..arena.execution.player_spec import PROJECT_PACKAGES


def compute_fingerprint(factory: PlayerFactory, player: Player) -> str:
    """Identify `player`, built from `factory`, with its settings.

    A policy is identified by its weights and not its path, a built-in by its version, and a user's bot by
    the source files of its factory and of its class's ancestry.
    """
    if factory.reads_files:
        return get_player_name(player).rpartition("@")[2]
    source_files = set()
    definitions: list[Any] = [factory.factory, *type(unwrap_player(player)).__mro__]
    for definition in definitions:
        if getattr(definition, "__module__", "").partition(".")[0] not in PROJECT_PACKAGES:
            with suppress(OSError, TypeError):  # Defined in C or at a prompt, or a `partial`.
                source_files.add(Path(inspect.getfile(definition)).read_bytes())
    if not source_files:
        return get_player_name(player)
    settings = [f"{key}={value}" for key, value in sorted((factory.settings | factory.doctrines).items())]
    digest = hashlib.sha256(b"".join(sorted(source_files))).hexdigest()[:8]
    return ",".join([f"{factory.name}@{digest}", *settings])
