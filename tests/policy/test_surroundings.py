"""Checks each feature against a NumPy reference, which fixes its definition for stored policies."""

import numpy as np
import pytest

from flyer_agents.policy.packing import get_feature_names, pack_decisions
from flyer_agents.policy.surroundings import SURROUNDINGS
from flyer_env import Batch
from flyer_env.bots import DecisionBatch, load_player


def compute_falloff(distance, rate):
    return np.maximum(1 - distance * rate, 0)


def compute_ramp(margin, rate):
    return np.clip(margin * rate + 0.5, 0, 1)


def compute_expected_surroundings(scenario, units, objectives, preview, is_flyer):
    """Compute the reference features. Coordinates are complex numbers, in units of 24"."""
    half_width, half_depth = np.array(scenario.spec.table) / 2 / (24 if scenario.spec.length_unit == "inches" else 60)
    destination, unit_positions, objective_positions = (
        columns["x"] * half_width + 1j * columns["y"] * half_depth for columns in (preview, units, objectives)
    )
    is_own = np.arange(len(unit_positions)) < len(unit_positions) / 2
    present, airborne = units["on_table"] > 0, units["airborne"] > 0
    acting = present & is_own & (units["acting"] > 0)
    friends, enemies = present & is_own & ~acting, present & ~is_own
    ground_friends, ground_enemies, health = friends & ~airborne, enemies & ~airborne, units["health"]
    distance, objective_distance = abs(unit_positions - destination), abs(objective_positions - destination)
    direction_x = np.sign(preview["x"] - units["x"][acting][0] if acting.any() else -preview["x"])
    heading = direction_x * np.sqrt(max(1 - preview["heading_y"] ** 2, 0)) + 1j * preview["heading_y"]
    ahead = (
        ((unit_positions - destination) * heading.conjugate()).real
        / (distance + 1e-4)
        * compute_falloff(distance, 0.45)
    )
    friend_distance = abs(unit_positions[:, None] - unit_positions[ground_friends]).min(axis=1, initial=3)
    infantry_distance = abs(
        objective_positions[:, None] - unit_positions[ground_friends & (units["role_infantry"] > 0)]
    ).min(axis=1, initial=1.2)
    punch, reach = units["air_punch" if is_flyer else "ground_punch"], units["range"] + 0.15
    in_range_weight, near = compute_ramp(reach + units["move"] - distance, 2), compute_falloff(objective_distance, 1.5)
    kill = preview["kill"] * (enemies & (distance < 1e-4))
    return {
        "friends_close": health @ (ground_friends * compute_falloff(distance, 2.5)),
        "friends_near": health @ (ground_friends * compute_falloff(distance, 0.6)),
        "friendly_flyers": health @ ((friends & airborne) * compute_falloff(distance, 0.7)),
        "enemies_close": health @ (ground_enemies * compute_falloff(distance, 2.5)),
        "enemy_infantry": health @ (ground_enemies * units["role_infantry"] * compute_falloff(distance, 1)),
        "ground_distance": distance[ground_enemies].min(initial=2),
        "flak_distance": distance[ground_enemies & (units["role_flak"] > 0)].min(initial=2),
        "flak_reach": health @ (ground_enemies * in_range_weight * units["air_punch"]),
        "foremost": health @ (ground_enemies * in_range_weight * punch * compute_ramp(friend_distance - distance, 4)),
        "sole_target": health @ (enemies * punch * (distance < reach) * (friend_distance > reach)),
        "distant_punch": health @ (ground_enemies * units["ground_punch"] * compute_falloff(abs(distance - 1.6), 2)),
        "value_in_lane": health
        @ (ground_enemies * units["value"] * compute_falloff(abs((unit_positions - destination).real), 1.3)),
        "value_ahead": health @ (ground_enemies * ahead * units["value"]),
        "flak_ahead": health @ (ground_enemies * ahead * units["air_punch"]),
        "flyers_ahead": health @ ((enemies & airborne) * ahead),
        "objective_near": near.max(),
        "own_objective_near": near @ (objectives["own_strength"] > 0),
        "enemy_objective_near": near @ (objectives["enemy_strength"] > 0),
        "head_start": np.maximum(infantry_distance - objective_distance, 0).sum(),
        "kill_value": health @ (kill * units["value"]),
        "kill_ground_punch": health @ (kill * units["ground_punch"]),
        "kill_air_punch": health @ (kill * units["air_punch"]),
        "kill_hurt": kill @ (1 - health),
        "kill_infantry": kill @ units["role_infantry"],
    }


@pytest.mark.parametrize("name", ["sortie/skirmish", "zoom/raid", "dogfight/generated-3"])
def test_each_feature_matches_the_reference_implementation(name):
    batch, games, player = Batch(name, 3, seed=1), np.arange(3), load_player("scripted", 0)
    rules, actual, expected, without_destination = batch.scenario.rule_set, [], [], []
    for _ in range(250):
        packed = pack_decisions(rules, [(batch.buffers, games)], True, True)
        for row in range(0, len(packed.rows), 7):
            game, values = int(packed.segment_ids[row]), packed.rows[row].numpy()
            preview = dict(zip(get_feature_names(rules, True, True)[1], values, strict=True))
            if not any(preview[key] for key in ("x", "y", "heading_y", "kill", "at_objective")):
                without_destination.append([preview[key] for key in SURROUNDINGS.names])
                continue
            units, objectives = (
                dict(zip(rules.features[key].names, batch.buffers.arrays[key][game].T, strict=True))
                for key in ("units", "objectives")
            )
            is_flyer = packed.rows[packed.offsets[game], rules.role_column] > 0
            reference = compute_expected_surroundings(batch.scenario, units, objectives, preview, is_flyer)
            actual.append([preview[key] for key in SURROUNDINGS.names])
            expected.append([reference[key] for key in SURROUNDINGS.names])
        batch.step(player.act_batch(DecisionBatch(batch.scenario, batch.buffers, games)))
    assert np.any(expected, axis=0).all()
    # Rounding can flip a comparison with a weapon's range.
    agreement = np.isclose(actual, expected, atol=2e-3).mean(axis=0)
    assert [name for name, fraction in zip(SURROUNDINGS.names, agreement, strict=True) if fraction < 0.998] == []
    assert without_destination
    assert not np.any(without_destination)


def test_surroundings_do_not_change_previews_or_context():
    batch, games = Batch("zoom/skirmish", 4, seed=0), np.array([3, 1])
    plain, extended = (
        pack_decisions(batch.scenario.rule_set, [(batch.buffers, games)], True, surroundings)
        for surroundings in (False, True)
    )
    assert np.array_equal(plain.context, extended.context)
    assert np.array_equal(plain.rows, extended.rows[:, : -len(SURROUNDINGS.names)])
