"""The directory that stores one training run."""

import hashlib
import itertools
import json
import re
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import torch
from filelock import FileLock, Timeout

import flyer_env
from flyer_env import FlyerError, Scenario, load_scenario
from flyer_env.bots import POLICY_FILE
from flyer_env.support import write_atomically

from ..policy.integrity import compute_checksum
from ..policy.network import OptionNetwork
from ..policy.storage import load_network, save_network
from .recipe import SHAPE_KEYS, Recipe

FORMAT_VERSION = 2
# Values that reproduce the behaviour of runs stored before these recipe keys existed.
LEGACY_RECIPE_DEFAULTS = {"league": 0, "tables": 1, "recency": 1, "surroundings": False, "shifted_deployments": 0}
RUNS_DIRECTORY = Path("runs")
SETTINGS_FILE, CHECKPOINT_FILE, LOCK_FILE = "settings.json", "checkpoint.safetensors", ".lock"


@dataclass
class Progress:
    """The counters and evaluation results that a checkpoint stores."""

    steps: int = 0
    seconds: float = 0.0
    starts: int = 0  # Times the run was started or resumed. Each start derives new seeds.
    scores: list[dict[str, Any]] = field(default_factory=list)  # Evaluations against `scripted`.


def _load_if_intact(path: Path) -> tuple[OptionNetwork, dict[str, Any], dict[str, torch.Tensor]] | None:
    """Return the result of `load_network`, or None if the file is absent or damaged."""
    try:
        return load_network(path)
    except FlyerError:
        return None


class RunDirectory:
    """Reads and writes a run's files. The settings and checkpoint both store `run_id`, which `load` restores."""

    def __init__(self, path: Path) -> None:
        self.path, self.run_id = path, uuid.uuid4().hex

    @classmethod
    def find_unused(cls, scenario: Scenario) -> Self:
        """Return the first directory `runs/SCENARIO-N` that does not exist."""
        stem = re.sub(r"[^\w-]+", "-", scenario.name)
        paths = (RUNS_DIRECTORY / f"{stem}-{number}" for number in itertools.count(1))
        return cls(next(path for path in paths if not path.exists()))

    @classmethod
    def find_latest(cls) -> Self:
        """Return the most recently modified run in `runs/`."""
        if not (runs := [path.parent for path in RUNS_DIRECTORY.glob(f"*/{SETTINGS_FILE}")]):
            raise FlyerError(f"there is no run in {RUNS_DIRECTORY}/ to resume; pass its directory as --out")
        return cls(max(runs, key=lambda path: path.stat().st_mtime))

    @contextmanager
    def acquire_lock(self, resume: bool) -> Iterator[None]:
        """Lock the directory against other trainers. Unless `resume` is set, it must be absent or empty."""
        if not resume:
            self._check_unused()
            self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / LOCK_FILE, timeout=0).acquire()
        except Timeout:
            raise FlyerError(f"another process is training in {self.path}") from None
        with lock:
            if not resume:
                self._check_unused()
            yield

    def _check_unused(self) -> None:
        if (self.path / SETTINGS_FILE).exists():
            raise FlyerError(f"{self.path} already holds a run; continue it with --resume, or choose another --out")
        if self.path.exists() and (
            not self.path.is_dir()
            or any(entry.name != LOCK_FILE and not entry.match(".*.part") for entry in self.path.iterdir())
        ):
            raise FlyerError(f"{self.path} is not an empty directory; choose another --out")

    def write_settings(self, recipe: Recipe, scenarios: Sequence[Scenario], fingerprints: dict[str, str]) -> None:
        """Write the recipe, the full scenarios and the player fingerprints to the settings file."""
        first, *others = (scenario.describe() | {"content": scenario.to_dict()} for scenario in scenarios)
        settings = {
            "format_version": FORMAT_VERSION,
            "flyer_env_version": flyer_env.__version__,
            "run_id": self.run_id,
            "recipe": recipe.model_dump(),
            "fingerprints": fingerprints,
            "scenario": first,
            "other_scenarios": others,
        }
        write_atomically(self.path / SETTINGS_FILE, json.dumps(settings, indent=2).encode())

    @contextmanager
    def _open_settings(self) -> Iterator[dict[str, Any]]:
        """Yield the parsed settings. An error in the block is reported as one in the file."""
        path = self.path / SETTINGS_FILE
        if not path.is_file():
            raise FlyerError(f"there is no run in {self.path} to resume")
        try:
            settings = json.loads(path.read_bytes())
            if settings["format_version"] > FORMAT_VERSION:
                raise FlyerError(f"format version {settings['format_version']} needs a newer flyer-env")
            yield settings
        except (ValueError, KeyError, TypeError) as error:
            raise FlyerError(f"cannot read {path}: {error}") from None

    def read_settings(self) -> tuple[Recipe, list[Scenario]]:
        """Return the stored recipe and scenarios, with the primary scenario first."""
        with self._open_settings() as settings:
            if settings["format_version"] == 1:
                settings["other_scenarios"] = []
            stored = [settings["scenario"], *settings["other_scenarios"]]
            scenarios = [Scenario(item["name"], load_scenario(item["content"]).spec) for item in stored]
            return Recipe().with_settings(**LEGACY_RECIPE_DEFAULTS | settings["recipe"]), scenarios

    def read_fingerprints(self) -> dict[str, str]:
        """Return the fingerprints of the recipe's players by key. Older runs have none."""
        with self._open_settings() as settings:
            return dict(settings.get("fingerprints", {}))

    def save(self, network: OptionNetwork, learning_state: dict[str, torch.Tensor], progress: Progress) -> None:
        """Write the checkpoint and then the policy. All arguments share the checkpoint, so it updates atomically."""
        metadata = {"progress": asdict(progress), "run_id": self.run_id}
        save_network(self.path / CHECKPOINT_FILE, network, metadata, learning_state)
        save_network(self.path / POLICY_FILE, network, {"steps": progress.steps})

    def save_snapshot(self, network: OptionNetwork, steps: int) -> None:
        """Save `network` in `snapshots/`, named by `steps`."""
        (self.path / "snapshots").mkdir(exist_ok=True)
        save_network(self.path / "snapshots" / f"{steps:011d}.safetensors", network, {"steps": steps})

    def has_checkpoint(self) -> bool:
        """Return whether the checkpoint file exists."""
        return (self.path / CHECKPOINT_FILE).exists()

    def load(self) -> tuple[OptionNetwork, dict[str, torch.Tensor], Progress] | None:
        """Return the arguments of the last `save`, or None if the run stopped before its first save."""
        if not self.has_checkpoint():
            if (self.path / POLICY_FILE).exists():
                raise FlyerError(f"{self.path} cannot be resumed: its {CHECKPOINT_FILE} is missing")
            return None
        # Read first: a trainer that saves meanwhile then cannot make the policy newer than the checkpoint.
        policy = _load_if_intact(self.path / POLICY_FILE)
        network, metadata, learning_state = load_network(path := self.path / CHECKPOINT_FILE)
        if "progress" not in metadata:
            raise FlyerError(f"{path} is a policy, not a checkpoint")
        progress, checkpoint_id = Progress(**metadata["progress"]), metadata.get("run_id")
        self.run_id = self._verify_run_id(network, checkpoint_id)
        if policy is not None:
            policy_network, policy_metadata, _ = policy
            # `save` writes the checkpoint first, so a kill can leave this run's policy behind it.
            is_behind = checkpoint_id and policy_metadata.get("steps", progress.steps) < progress.steps
            checksums = {compute_checksum({}, item.state_dict()) for item in (network, policy_network)}
            if len(checksums) > 1 and not is_behind:
                raise FlyerError(
                    f"{path} does not match {POLICY_FILE}, which resuming would overwrite: it is out of date "
                    f"or belongs to another run. To resume from it anyway, move {POLICY_FILE} elsewhere"
                )
        return network, learning_state, progress

    def _verify_run_id(self, network: OptionNetwork, checkpoint_id: str | None) -> str:
        """Return the run's id, or raise FlyerError if the checkpoint is another run's.

        A run that has no id takes the digest of its checkpoint as one, so the two files still agree if the
        process is killed after rewriting the settings.
        """
        path = self.path / CHECKPOINT_FILE
        with self._open_settings() as settings:
            settings_id = settings.get("run_id")
        run_id = checkpoint_id or hashlib.sha256(path.read_bytes()).hexdigest()[:32]
        is_own = run_id == settings_id if settings_id or checkpoint_id else self._matches_contents(network)
        if not is_own:
            raise FlyerError(f"{path} belongs to another run than the one in {self.path / SETTINGS_FILE}")
        return run_id

    def _matches_contents(self, network: OptionNetwork) -> bool:
        """Compare a checkpoint that has no run id with the settings, and with a snapshot's input scaling."""
        recipe, scenarios = self.read_settings()
        expected_shape = recipe.model_dump(include=SHAPE_KEYS) | {"rules": scenarios[0].spec.rules}
        if network.shape.model_dump(include=set(expected_shape)) != expected_shape:
            return False
        snapshots = map(_load_if_intact, sorted(self.path.glob("snapshots/[0-9]*.safetensors")))
        snapshot = next(filter(None, snapshots), None)
        return snapshot is None or torch.equal(snapshot[0].context_mean, network.context_mean)
