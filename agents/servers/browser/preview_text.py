"""An option's preview as tooltip text."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from flyer_env import Scenario

_DAMAGE_LABELS = {"ground_damage": "on the ground", "air_damage": "in the air", "bomb_damage": "by bombs"}
_RISK_FEATURES = ("threat", "later_threat", "overwatch_risk")


def compute_mean_points(scenario: Scenario) -> float:
    """Return the mean points cost of a detachment, which is the unit of preview values."""
    return float(np.mean(scenario.data[0].profiles["points"][[*scenario.unit_names.names]]))


def describe_preview(preview: Mapping[str, float], mean_points: float) -> Iterator[str]:
    """Yield the tooltip lines for `preview`, with its values multiplied by `mean_points`."""

    def to_points(name: str) -> int:
        limit = preview["value"] if name in _RISK_FEATURES else math.inf  # A loss is capped at the unit's value.
        return round(min(preview[name], limit) * mean_points)

    if damage := [f"{to_points(name)} points {label}" for name, label in _DAMAGE_LABELS.items() if to_points(name) > 0]:
        yield f"Expected damage: {', '.join(damage)}"
    elif not preview["declines"]:
        yield "No damage expected"
    if preview["kill"] >= 0.005:
        yield f"That is about {preview['kill']:.0%} of what its target has left"
    if balance := to_points("fight"):
        yield f"In the fight: {abs(balance)} points {'gained' if balance > 0 else 'lost'} on balance"
    risk = "Flak and fighter risk" if preview["role_flyer"] else "Risk from enemy fire"
    if to_points("threat") > 0:
        yield f"{risk}: {to_points('threat')} points, or {preview['danger']:.0%} of its value"
    if to_points("later_threat") > to_points("threat"):
        yield f"{risk}, if the enemy moves first: {to_points('later_threat')} points"
    if to_points("overwatch_risk") > 0:
        yield f"Risk from reaction fire: {to_points('overwatch_risk')} points"
    if preview["cover"]:
        yield "In cover"
    if preview["objective_gain"] > 0.05:
        yield "Helps to win an objective"
    elif preview["at_objective"]:
        yield "In range of an objective"
    if (forfeit := round(preview.get("forfeit", 0) * mean_points)) > 0:
        yield f"Risk of being off the table at the end: {forfeit} points"
    if (fight_risk := round(preview.get("fight_risk", 0) * mean_points)) > 0:
        yield f"Risk of being caught in a fight: {fight_risk} points"
