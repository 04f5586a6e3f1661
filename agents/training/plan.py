"""Validation of the arguments of `train`, completed before any file is written."""

import copy
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import torch

from flyer_env import FlyerError, Game, Player, Scenario, load_scenario
from flyer_env.bots import PLAYERS, GameOrigin, build_player_factory, request_action
from flyer_env.scenario import ScenarioSource
from flyer_env.support import BUILTIN_PREFIX, BuiltinName

from ..policy.network import NetworkShape, OptionNetwork
from ..policy.player import NetworkPlayer
from .env_groups import MatchupSampler
from .fingerprints import compute_fingerprint
from .league import League
from .recipe import PLAYER_KEYS, SHAPE_KEYS, Recipe, load_recipe
from .run_directory import RunDirectory

RESUMABLE_CHANGES = {"minutes", "steps", "threads"}
RecipeSource = str | os.PathLike[str] | Recipe


class RunPlan(NamedTuple):
    """A validated run.

    Attributes:
        matchups: The recipe, scenarios and opponents.
        fingerprints: The identity of each of the recipe's players, by key.
        start_network: The network of `recipe.start`, if the run has yet to copy it.
    """

    matchups: MatchupSampler
    fingerprints: dict[str, str]
    start_network: OptionNetwork | None

    def create_initial_network(self) -> OptionNetwork:
        """Return a copy of `start_network`, or a new network initialised from the recipe's seed."""
        if self.start_network is not None:
            return copy.deepcopy(self.start_network)
        recipe, rules = self.matchups.recipe, self.matchups.scenarios[0].rule_set
        shape = NetworkShape.for_rules(rules, **recipe.model_dump(include=SHAPE_KEYS))
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(recipe.seed)  # `torch.manual_seed` also seeds every GPU.
            return OptionNetwork(shape, rules)


def _load_players(recipe: Recipe, keys: Iterable[str], scenario: Scenario) -> tuple[dict[str, Player], dict[str, str]]:
    """Return the players that `recipe` names under `keys`, and their fingerprints."""
    players, fingerprints = {}, {}
    for key in keys:
        if (source := getattr(recipe, key)) is not None:
            factory = build_player_factory(source)
            players[key] = player = factory.build(recipe.seed)
            fingerprints[key] = compute_fingerprint(factory, player)
            if key != "start":
                request_action(player, Game(scenario, seed=0), lambda: GameOrigin(0))  # Fails on unsupported rules.
    return players, fingerprints


def _build_plan(
    recipe: Recipe, scenarios: list[Scenario], players: dict[str, Player], fingerprints: dict[str, str]
) -> RunPlan:
    """Build the plan. A fine-tuning run takes its network shape from `players["start"]`."""
    start_network = None
    if (start := players.get("start")) is not None:
        if not isinstance(start, NetworkPlayer):
            raise FlyerError(f"start must be a trained policy, got {recipe.start}; pass it as teacher instead")
        start_network = start.get_network(scenarios[0].rule_set)
        recipe = recipe.with_settings(**start_network.shape.model_dump(include=SHAPE_KEYS))
    league = League(recipe.league_size)
    matchups = MatchupSampler(recipe, scenarios, league, players.get("opponent"), players.get("teacher"))
    return RunPlan(matchups, fingerprints, start_network)


def plan_new_run(source: RecipeSource | None, scenario: ScenarioSource | None, settings: dict[str, Any]) -> RunPlan:
    """Load the recipe `source`, override it with `scenario` and `settings`, and validate the result."""
    recipe = load_recipe(source or BuiltinName("default")).with_settings(**settings)
    primary = load_scenario(recipe.scenario if scenario is None else scenario)
    scenarios = [primary, *map(load_scenario, recipe.other_scenarios)]
    for other in scenarios:
        if other.rule_set is not primary.rule_set:
            raise FlyerError(f"all scenarios must use one rule set, got {primary.name} and {other.name}")
    if recipe.hesitation and not primary.rule_set.skills.timing:
        rules = primary.rule_set.name
        raise FlyerError(f"hesitation must be 0 in {rules}, where dice decide flyer arrivals, got {recipe.hesitation}")
    recipe = recipe.with_settings(scenario=primary.name)
    return _build_plan(recipe, scenarios, *_load_players(recipe, PLAYER_KEYS, primary))


def _check_scenarios(directory: RunDirectory, stored: list[Scenario], sources: Iterable[ScenarioSource]) -> None:
    """Raise FlyerError unless `sources` have the same contents as the run's `stored` scenarios."""
    if [load_scenario(source).hash for source in sources] != [scenario.hash for scenario in stored]:
        names = ", ".join(scenario.name for scenario in stored) or "other_scenarios was empty"
        raise FlyerError(f"{directory.path} was started on another scenario, or another version of it: {names}")


def _qualify_stored_player(source: str) -> str:
    """Qualify a built-in's name from stored settings, so that an existing path cannot make it ambiguous."""
    name, comma, settings = source.partition(",")
    return PLAYERS.qualify_builtin(name) + comma + settings


def plan_resumed_run(
    directory: RunDirectory, source: RecipeSource | None, scenario: ScenarioSource | None, settings: dict[str, Any]
) -> RunPlan:
    """Plan the continuation of the run in `directory`, rejecting any change outside `RESUMABLE_CHANGES`.

    Scenarios and players are compared by content.
    """
    (stored, scenarios), stored_fingerprints = directory.read_settings(), directory.read_fingerprints()
    if source is not None:
        loaded = load_recipe(source)
        requested = loaded.with_settings(**settings).model_dump(include=loaded.model_fields_set | settings.keys())
        settings = {key: value for key, value in requested.items() if value is not None or key not in RESUMABLE_CHANGES}
    scenario = settings.pop("scenario", None) if scenario is None else scenario
    if scenario is not None:
        _check_scenarios(directory, scenarios[:1], [scenario])
    stored_players = {key: _qualify_stored_player(name) for key in PLAYER_KEYS if (name := getattr(stored, key))}
    recipe = stored.with_settings(**stored_players | settings | {"scenario": stored.scenario})
    if "other_scenarios" in settings:
        _check_scenarios(directory, scenarios[1:], recipe.other_scenarios)
    for key, value in recipe:
        previous = getattr(stored, key)
        if key in PLAYER_KEYS and value and previous:
            is_same_name = value.removeprefix(BUILTIN_PREFIX) == previous.removeprefix(BUILTIN_PREFIX)
            if is_same_name or key in stored_fingerprints:
                continue
        if value != previous and key not in {*RESUMABLE_CHANGES, "other_scenarios"}:
            raise FlyerError(f"{directory.path} was started with {key} {previous}, not {value}")

    # After the first checkpoint, `start` and `teacher` are loaded only to verify one that is named again.
    required_keys = {"opponent"} if directory.has_checkpoint() else set(PLAYER_KEYS)
    named_keys = {key for key in PLAYER_KEYS if key in settings and key in stored_fingerprints}
    players, fingerprints = _load_players(recipe, sorted(required_keys | named_keys), scenarios[0])
    for key, fingerprint in fingerprints.items():
        if fingerprint != stored_fingerprints.get(key, fingerprint):
            raise FlyerError(
                f"{directory.path} was started with {key} {getattr(stored, key)} ({stored_fingerprints[key]}), "
                f"not {getattr(recipe, key)} ({fingerprint}); restore that {key}, "
                "or fine-tune this run in a new one with --from"
            )
    players = {key: player for key, player in players.items() if key in required_keys}
    return _build_plan(recipe, scenarios, players, stored_fingerprints | fingerprints)
