"""Doctrines: settings that override one skill of any player, such as `scripted,entry=late`.

A doctrine allows a subset of a decision's options. A player's action outside that subset is replaced by the
allowed option that `scripted` scores highest.
"""

from collections.abc import Collection, Mapping
from typing import override

import numpy as np

from flyer_env.rules import RuleSet
from flyer_env.scenario import Scenario
from flyer_env.schema.text import format_unknown_name
from flyer_env.support.errors import FlyerError

from .corrections import Corrector, OptionArrays, match_decisions, narrow_options, select_near_best
from .player import DecisionBatch, Player, get_player_name

DOCTRINES = ("entry", "route", "flak")
ENTRY_TIMINGS = ("early", "late", "never")
_DAMAGE_WEIGHTS = {"ground_damage": 1.0, "air_damage": 1.0, "bomb_damage": 1.0}
# The preview feature weights by which each doctrine value ranks options.
ROUTE_WEIGHTS = {"direct": _DAMAGE_WEIGHTS, "avoid": _DAMAGE_WEIGHTS | {"overwatch_risk": -4.0, "threat": -4.0}}
FLAK_WEIGHTS = {"massed": {"shelter": 1.0}, "spread": {"shelter": -1.0}}
TOLERANCE = 0.1  # Options this close to the best, as a fraction of the range of scores, are also allowed.
MAX_ROUND = 20


def _validate_doctrine(doctrine: str, value: str | int) -> str:
    normalized = str(value).lower()
    if doctrine not in DOCTRINES:
        raise FlyerError(format_unknown_name("doctrine", doctrine, DOCTRINES))
    if doctrine == "entry" and normalized not in (*ENTRY_TIMINGS, *map(str, range(1, MAX_ROUND + 1))):
        raise FlyerError(f"entry must be {', '.join(ENTRY_TIMINGS)} or a round from 1 to {MAX_ROUND}, got {value!r}")
    if doctrine != "entry" and normalized not in (known := ROUTE_WEIGHTS if doctrine == "route" else FLAK_WEIGHTS):
        raise FlyerError(format_unknown_name(f"{doctrine} doctrine", value, known))
    return normalized


def check_doctrines(player: str, doctrines: Collection[str], rules: RuleSet) -> None:
    """Raise `FlyerError` if one of `doctrines` does not apply under `rules`. `player` is the name to report."""
    if "entry" in doctrines and not rules.skills.timing:
        raise FlyerError(f"{player}: `entry` does not apply in {rules.name}, where dice say when flyers arrive")


class DoctrinePlayer(Corrector):
    """The player `base`, constrained by `doctrines`."""

    def __init__(self, base: Player, doctrines: Mapping[str, str | int]) -> None:
        self.base = base
        self.doctrines = {key: _validate_doctrine(key, doctrines[key]) for key in sorted(doctrines)}
        self.name = ",".join([get_player_name(base), *(f"{key}={value}" for key, value in self.doctrines.items())])

    def _get_entry_round(self, scenario: Scenario) -> float:
        rounds = {"early": 1, "late": scenario.spec.rounds // 2 + 1, "never": np.inf}
        return rounds.get(self.doctrines["entry"]) or int(self.doctrines["entry"])

    @override
    def correct_actions(self, choices: DecisionBatch, actions: np.ndarray) -> np.ndarray:
        check_doctrines(self.name, self.doctrines, choices.scenario.rule_set)
        rule_skills = choices.scenario.rule_set.skills
        skills = {"entry": rule_skills.timing, "route": rule_skills.routing, "flak": rule_skills.placement}
        rows = np.flatnonzero(match_decisions(choices, sum((skills[key] for key in self.doctrines), ())))
        if not len(rows):
            return actions
        options = OptionArrays(choices.select_rows(rows))
        allowed, declines = options.legal, options["declines"] > 0
        if "entry" in self.doctrines:
            if choices.rounds is None:
                raise FlyerError("the entry doctrine needs `DecisionBatch.rounds`, got None")
            should_enter = choices.rounds[rows, None] >= self._get_entry_round(choices.scenario)
            allowed = narrow_options(allowed, options.match_role("flyer", skills["entry"]) & (declines != should_enter))
        for doctrine, role, weights_by_value in (("route", "flyer", ROUTE_WEIGHTS), ("flak", "flak", FLAK_WEIGHTS)):
            if doctrine in self.doctrines:
                weights = weights_by_value[self.doctrines[doctrine]]
                scores = np.sum([options[feature] * weight for feature, weight in weights.items()], 0, float)
                best = select_near_best(scores, allowed & ~declines, TOLERANCE) | (allowed & declines)
                allowed = np.where(options.match_role(role, skills[doctrine]), best, allowed)

        overridden = (options.match_actions(actions[rows]) & ~allowed).any(axis=1)
        # Only `entry` may keep a flyer in Reserve against its player's choice.
        replacements = options.select_best_actions(
            options.compute_scripted_scores(), narrow_options(allowed, ~declines)
        )
        actions[rows[overridden]] = replacements[overridden]
        return actions
