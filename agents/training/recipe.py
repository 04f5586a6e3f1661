"""The settings of a training run, and loading them from YAML."""

import os
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationError, model_validator

from flyer_env import FlyerError
from flyer_env.bots import PLAYERS
from flyer_env.scenario import SCENARIOS, read_model
from flyer_env.schema import BadValueError, Spec, Version, format_unknown_name
from flyer_env.support import DEFAULT_SCENARIO, Namespace

from ..policy.defaults import CONTEXT_WIDTH, OPTION_WIDTH

DEFAULT_MINUTES = 5.0
LEARNING_RATE, FINE_TUNING_RATE = 3.5e-3, 5e-4
ENTROPY_COEFFICIENT = 0.025
DEFAULT_GROUP_COUNT = 6
MAX_ROLLOUT_SIZE = 2**19
SHAPE_KEYS = {"context_width", "option_width", "previews", "surroundings"}
PLAYER_KEYS = ("opponent", "start", "teacher")


class Recipe(Spec):
    """The settings of a training run. `tables` is the number of environment groups."""

    version: Version = Field(default=1, description="The version of this file format.")
    scenario: str = Field(
        default=DEFAULT_SCENARIO, description="A built-in name, or a path from the recipe's directory."
    )
    minutes: float | None = Field(
        default=None, gt=0, le=1e6, description="How long to train; 5 unless `steps` is given."
    )
    steps: int | None = Field(
        default=None, ge=1, description="How many decisions to train on, rounded up to whole updates."
    )
    seed: int = Field(default=0, ge=0, lt=2**32, description="Seeds the weights, the dice and action sampling.")
    threads: int | None = Field(default=None, ge=1, le=256, description="By default one per core, up to 4.")

    other_scenarios: tuple[str, ...] = Field(
        default=(), max_length=64, description="More training scenarios, each sampled as often as `scenario`."
    )
    generated: float = Field(default=0.0, ge=0, le=1, description="The fraction of matchups on a generated scenario.")
    league: float = Field(default=0.0, ge=0, le=1, description="The fraction of matchups against a league snapshot.")
    league_size: int = Field(default=16, ge=1, le=256, description="The number of league snapshots.")
    opponent: str | None = Field(default=None, description="A player to train against, instead of itself.")
    sparring: float = Field(default=1.0, gt=0, le=1, description="The fraction of matchups against `opponent`.")
    start: str | None = Field(
        default=None, description="A policy to fine-tune, such as `champion`, instead of a new network."
    )
    teacher: str | None = Field(default=None, description="A player to imitate before PPO begins.")
    imitation: int = Field(
        default=750_000, ge=1, le=10**8, description="The number of the teacher's decisions to imitate."
    )
    previews: bool = Field(default=True, description="Whether the network reads previews, or only action indices.")
    surroundings: bool = Field(default=True, description="Whether the network reads the surroundings of each option.")

    games: int = Field(default=256, ge=2, le=65_536, description="The number of parallel games.")
    tables: int | None = Field(
        default=None,
        ge=1,
        le=256,
        description=f"Environment groups: {DEFAULT_GROUP_COUNT}, or 1 if there is only one scenario and opponent.",
    )
    rollout: int = Field(default=192, ge=1, le=4096, description="Decisions from each game in one update.")
    minibatch: int = Field(default=4096, ge=2, description="The minimum number of decisions in a gradient step.")
    epochs: int = Field(default=1, ge=1, le=100, description="Passes over each rollout.")
    learning_rate: float | None = Field(
        default=None,
        gt=0,
        le=1,
        description=f"Adam's, decaying linearly to zero: {LEARNING_RATE}, or {FINE_TUNING_RATE} with `start`.",
    )
    entropy: float | None = Field(
        default=None,
        ge=0,
        le=10,
        description=f"The initial entropy coefficient: {ENTROPY_COEFFICIENT}, or `final_entropy` with `start`.",
    )
    final_entropy: float = Field(default=0.004, ge=0, le=10, description="The final entropy coefficient.")
    gamma: float = Field(default=1.0, gt=0, le=1, description="The discount factor per decision.")
    gae_lambda: float = Field(
        default=0.996, ge=0, le=1, description="Trades the advantages' bias against their variance."
    )
    clip_range: float = Field(default=0.2, gt=0, le=10, description="PPO's clip range for the probability ratio.")
    value_weight: float = Field(default=0.5, ge=0, le=100, description="The coefficient of the value loss.")
    max_grad_norm: float = Field(default=0.5, gt=0, description="Gradients are clipped to this norm.")
    result_reward: float = Field(
        default=0.2, ge=0, le=100, description="The reward for a win, and the penalty for a loss."
    )
    score_reward: float = Field(default=2.0, ge=0, le=100, description="The reward for a lead of one stake.")
    luck_penalty: float = Field(
        default=4.5,
        ge=0,
        le=100,
        description="The coefficient of the dice residual, a zero-mean control variate.",
    )
    recency: float = Field(
        default=4.0, ge=0, le=100, description="Weight averaging weights update n by about n to this power."
    )
    pull: float = Field(
        default=0.002, ge=0, le=1, description="How far each update moves the weights towards their average."
    )
    random_deployments: float = Field(
        default=0.2, ge=0, le=1, description="The fraction of games in which one side deploys at random."
    )
    shifted_deployments: float = Field(
        default=0.6, ge=0, le=1, description="The fraction in which it deploys in a random quarter of the width."
    )
    hesitation: float = Field(
        default=0.0, ge=0, le=1, description="The fraction in which one side is biased to keep flyers in Reserve."
    )

    context_width: int = Field(default=CONTEXT_WIDTH, ge=1, le=1024, description="The width of the context encoder.")
    option_width: int = Field(default=OPTION_WIDTH, ge=1, le=1024, description="The width of the option encoder.")

    evaluations: int = Field(default=15, ge=1, le=10_000, description="Matches against `scripted` over the run.")
    evaluation_games: int = Field(
        default=200, ge=2, le=100_000, multiple_of=2, description="The number of games in each of those matches."
    )

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        if self.minutes and self.steps:
            raise BadValueError("give either minutes or steps, not both", "steps")
        if self.start is not None and self.teacher is not None:
            raise BadValueError("give either start or teacher, not both", "teacher")
        if self.sparring < 1 and self.opponent is None:
            raise BadValueError(f"sparring below 1 needs an opponent, got {self.sparring}", "sparring")
        if self.hesitation and not self.previews:
            raise BadValueError(f"hesitation above 0 needs previews, got {self.hesitation}", "hesitation")
        if (size := self.games * self.rollout) > MAX_ROLLOUT_SIZE:
            raise BadValueError(f"games × rollout must be at most {MAX_ROLLOUT_SIZE:,}, got {size:,}", "games")
        return self

    def with_settings(self, **settings: Any) -> Self:
        """Return a validated copy with `settings` applied. Setting `minutes` or `steps` clears the other."""
        budget = {"minutes": None, "steps": None} if settings.keys() & {"minutes", "steps"} else {}
        try:
            return self.model_validate(self.model_dump() | budget | settings)
        except ValidationError as error:
            first_error = error.errors()[0]
            message = first_error["msg"].removeprefix("Value error, ")
            raise FlyerError(": ".join([*map(str, first_error["loc"]), message])) from None

    @property
    def initial_learning_rate(self) -> float:
        """The learning rate at the start of the run."""
        return self.learning_rate or (LEARNING_RATE if self.start is None else FINE_TUNING_RATE)

    @property
    def has_league(self) -> bool:
        """Whether any environment group can play against league snapshots."""
        return self.league > 0 and (self.opponent is None or self.sparring < 1)

    @property
    def group_count(self) -> int:
        """The number of environment groups."""
        is_varied = self.other_scenarios or self.generated or self.league or self.sparring < 1
        return min(self.tables or (DEFAULT_GROUP_COUNT if is_varied else 1), self.games)

    def compute_entropy_coefficient(self, progress: float) -> float:
        """Interpolate the entropy coefficient linearly at `progress` in [0, 1]."""
        default = ENTROPY_COEFFICIENT if self.start is None else self.final_entropy
        return (default if self.entropy is None else self.entropy) * (1 - progress) + self.final_entropy * progress

    def compute_progress(self, steps: int, seconds: float) -> float:
        """Return the fraction of the step or time budget that is used, at most 1."""
        return min(steps / self.steps if self.steps else seconds / 60 / (self.minutes or DEFAULT_MINUTES), 1)


def list_builtin_recipes() -> list[str]:
    """Return the sorted names of the recipes shipped with the package."""
    return sorted(file.name.removesuffix(".yaml") for file in (files("flyer_env.configs") / "recipes").iterdir())


RECIPES = Namespace("recipe", lambda name: name in list_builtin_recipes())


def load_recipe(source: str | os.PathLike[str] | Recipe) -> Recipe:
    """Load a recipe by built-in name or path. A `Recipe` is returned unchanged."""
    if isinstance(source, Recipe):
        return source
    if isinstance(source, str) and (name := RECIPES.find_builtin(source)):
        with as_file(files("flyer_env.configs") / "recipes" / f"{name}.yaml") as path:
            return _resolve_paths(path.parent, read_model(path, Recipe))
    path = Path(source).expanduser()
    if not path.suffix and not path.is_file():
        raise FlyerError(f"no such file, and {format_unknown_name('recipe', str(source), list_builtin_recipes())}")
    return _resolve_paths(path.parent, read_model(path, Recipe))


def _resolve_paths(directory: Path, recipe: Recipe) -> Recipe:
    """Resolve the recipe's scenario and player paths relative to `directory`."""

    def resolve_scenario(name: str) -> str:
        if SCENARIOS.find_builtin(name, directory):
            return SCENARIOS.qualify_builtin(name)
        path = directory / Path(name).expanduser()
        return SCENARIOS.qualify_path(path) if path.suffix or os.path.isfile(path) else name

    def resolve_player(name: str | None) -> str | None:
        """Resolve the path in `name`, keeping any comma-separated settings after it."""
        if not name:
            return name
        head, comma, settings = name.partition(",")
        if PLAYERS.find_builtin(head, directory):
            head = PLAYERS.qualify_builtin(head)
        elif head and os.path.exists(path := directory / os.path.expanduser(head)):
            head = PLAYERS.qualify_path(path)
        return head + comma + settings

    resolved = {
        "scenario": resolve_scenario(recipe.scenario if "scenario" in recipe.model_fields_set else DEFAULT_SCENARIO),
        "other_scenarios": tuple(map(resolve_scenario, recipe.other_scenarios)),
        "opponent": resolve_player(recipe.opponent),
        "start": resolve_player(recipe.start),
        "teacher": resolve_player(recipe.teacher),
    }
    return recipe.model_copy(update={key: value for key, value in resolved.items() if value != getattr(recipe, key)})
