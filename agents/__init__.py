"""Training, evaluation and self-play for flyer-env. Exports are imported lazily, since torch is slow to load."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from flyer_env import odds
    from flyer_env.viewer import export_replay as replay

    from .adapters.sb3_env import FlyerVecEnv
    from .arena.ablation.report import skills
    from .arena.compare import compare
    from .arena.evaluate import evaluate
    from .arena.match import match
    from .arena.sweep import sweep
    from .arena.tournament import tournament
    from .datasets.dataset import Dataset, extract
    from .datasets.selfplay import selfplay
    from .sb3_policy import OptionPolicy
    from .servers.browser.server import play
    from .training.trainer import train

__all__ = [
    "Dataset",
    "FlyerVecEnv",
    "OptionPolicy",
    "compare",
    "evaluate",
    "extract",
    "match",
    "odds",
    "play",
    "replay",
    "selfplay",
    "skills",
    "sweep",
    "tournament",
    "train",
]
_EXPORT_MODULES = {
    "Dataset": ".datasets.dataset",
    "FlyerVecEnv": ".adapters.sb3_env",
    "OptionPolicy": ".sb3_policy",
    "compare": ".arena.compare",
    "evaluate": ".arena.evaluate",
    "extract": ".datasets.dataset",
    "match": ".arena.match",
    "odds": "flyer_env",
    "play": ".servers.browser.server",
    "replay": "flyer_env.viewer:export_replay",
    "selfplay": ".datasets.selfplay",
    "skills": ".arena.ablation.report",
    "sweep": ".arena.sweep",
    "tournament": ".arena.tournament",
    "train": ".training.trainer",
}


def __getattr__(name: str) -> Any:
    if name not in _EXPORT_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module_name, _, attribute = _EXPORT_MODULES[name].partition(":")
    return getattr(import_module(module_name, __name__), attribute or name)
