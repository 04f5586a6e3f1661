"""A player wrapper in which a substitute, either a naive rule or `scripted`, makes the decisions of one skill."""

from collections.abc import Callable
from typing import NamedTuple, override

import numpy as np

from flyer_env import Player
from flyer_env.bots import (
    Corrector,
    DecisionBatch,
    OptionArrays,
    get_player_name,
    match_decisions,
    narrow_options,
    select_near_best,
)
from flyer_env.rules import Skills

SUBSTITUTES = ("naive", "scripted")
DAMAGE_FEATURES = ("ground_damage", "air_damage", "bomb_damage", "fight")
TIE_TOLERANCE = 1e-4  # A fraction of the range of option scores.


def _find_off_board_options(options: OptionArrays) -> np.ndarray:
    """Return the mask of options that keep a flyer off the board, or take it off."""
    stays_in_reserve = options.match_role("flyer", options.rules.skills.timing) & (options["declines"] > 0)
    return stays_in_reserve | (options["leaves"] > 0)


def _select_scripted_options(options: OptionArrays, candidates: np.ndarray) -> np.ndarray:
    return select_near_best(options.compute_scripted_scores(), candidates, 0)


def _filter_timing(options: OptionArrays, selected: np.ndarray, naive: bool) -> np.ndarray:
    """Restrict whether a flyer moves next and whether it enters. The player still selects the flyer and its move."""
    activating = match_decisions(options.choices, ("activate",))[:, None]
    is_early = np.where(activating, options["role_flyer"] > 0, ~_find_off_board_options(options))
    prefers_early = naive or (is_early & _select_scripted_options(options, options.legal)).any(axis=1, keepdims=True)
    return narrow_options(options.legal, is_early == prefers_early)


def _filter_routing(options: OptionArrays, selected: np.ndarray, naive: bool) -> np.ndarray:
    """Restrict a flyer's route. The player still decides on staying off the board, loading and unloading."""
    routes = (
        options.legal & ~_find_off_board_options(options) & options.match_role("flyer", options.rules.skills.routing)
    )
    if options.rules.skills.transport_feature is not None:
        routes &= options[options.rules.skills.transport_feature] == 0
    if naive:
        best = select_near_best(
            np.sum([options[feature] for feature in DAMAGE_FEATURES], axis=0), routes, TIE_TOLERANCE
        )
        best = select_near_best(options["later_damage"] + options["later_fight"], best, TIE_TOLERANCE)
    else:
        best = _select_scripted_options(options, routes)
    return np.where((selected & routes).any(axis=1, keepdims=True), best, options.legal)


def _compute_evenly_spaced_x(options: OptionArrays) -> np.ndarray:
    """Return (games, 1) x coordinates, from -1 to 1, of the acting flak detachment under even spacing."""
    units = options.choices.buffers.arrays["units"][options.choices.games]
    own_units, get_column = units[:, : units.shape[1] // 2], options.rules.features["units"].names.index
    flak = own_units[..., get_column("role_flak")]
    rank = (flak.cumsum(axis=1) * own_units[..., get_column("acting")]).sum(axis=1, keepdims=True)
    return (2 * rank - 1) / np.maximum(flak.sum(axis=1, keepdims=True), 1) - 1


def _filter_placement(options: OptionArrays, selected: np.ndarray, naive: bool) -> np.ndarray:
    """Restrict where flak deploys. The naive rule keeps the y coordinate that the player selected."""
    if naive:
        depth = (options["y"] * selected).sum(axis=1, keepdims=True)
        distance = abs(options["x"] - _compute_evenly_spaced_x(options)) + abs(options["y"] - depth)
        best = select_near_best(-distance, narrow_options(options.legal, options["declines"] == 0), TIE_TOLERANCE)
    else:
        best = _select_scripted_options(options, options.legal)
    return np.where(options.match_role("flak", options.rules.skills.placement), best, options.legal)


class Skill(NamedTuple):
    """A set of decisions that a substitute can take over.

    Attributes:
        filter_options: maps the options, the mask of the player's choice and `naive` to the mask of allowed options.
        get_decisions: returns the names of the affected decisions in a rule set.
        player_selects: whether the player selects among the allowed options, instead of a random draw. For a
            destination, that would preserve part of the ablated skill.
    """

    filter_options: Callable[[OptionArrays, np.ndarray, bool], np.ndarray]
    get_decisions: Callable[[Skills], tuple[str, ...]]
    player_selects: bool = False


SKILLS = {
    "timing": Skill(_filter_timing, lambda skills: (*skills.timing, "activate", *skills.routing), player_selects=True),
    "routing": Skill(_filter_routing, lambda skills: skills.routing),
    "placement": Skill(_filter_placement, lambda skills: skills.placement),
}


class SkillSwap(Corrector):
    """The player `base`, with the decisions of `skill` made by `substitute`."""

    def __init__(self, skill: str, substitute: str, base: Player) -> None:
        self.skill, self.naive, self.base = skill, substitute == "naive", base
        self.name = f"{get_player_name(base)} with {substitute} {skill}"
        self.rng = np.random.default_rng(0)

    @override
    def seed(self, seed: int) -> None:
        super().seed(seed)
        self.rng = np.random.default_rng([seed, 1])

    @override
    def correct_actions(self, choices: DecisionBatch, actions: np.ndarray) -> np.ndarray:
        skill = SKILLS[self.skill]
        decisions = skill.get_decisions(choices.scenario.rule_set.skills)
        if not len(indices := np.flatnonzero(match_decisions(choices, decisions))):
            return actions
        options = OptionArrays(choices.select_rows(indices))
        selected = options.match_actions(actions[indices])
        allowed = skill.filter_options(options, selected, self.naive)
        if skill.player_selects:
            overridden = (selected & ~allowed).any(axis=1)
        else:
            overridden = selected.any(axis=1) & (allowed != options.legal).any(axis=1)
        if overridden.any():
            options = OptionArrays(options.choices.select_rows(np.flatnonzero(overridden)))
            scores = self._score_options(options) if skill.player_selects else self.rng.random(options.legal.shape)
            actions[indices[overridden]] = options.select_best_actions(scores, allowed[overridden, : scores.shape[1]])
        return actions

    def _score_options(self, options: OptionArrays) -> np.ndarray:
        """Return the base player's option scores if it has any, as a network does, and otherwise `scripted`'s."""
        if not hasattr(self.base, "score_options"):
            return options.compute_scripted_scores()
        scores = np.zeros(options.legal.shape, np.float32)
        scores[options.legal] = self.base.score_options(options.choices)[0]
        return scores
