"""Seeded random scenarios, edge cases included, and a random player. Each rule set has an entry in `STAT_LINES`."""

import copy
import random
import re
from functools import cache

import numpy as np

from flyer_env import ScenarioError, load_scenario
from flyer_env.rules.sortie.scenario import schema as sortie

from . import random_dogfight, random_zoom
from .tabletop import DECLINE

# (board size, maximum detachments a side)
SHAPES = [((48, 36), 5), ((8, 8), 3), ((24, 18), 8), ((60, 48), 1), ((16, 16), 12), ((7, 40), 4), ((30, 12), 6)]
MAX_ARMY_SIZE = 32


def _sample_sortie_weapon(rng, for_flyer):
    kind = rng.choice([None, None, None, *sortie.TEMPLATES, "point defence", *["bombing run"] * 2 * for_flyer])
    exclusive = (*sortie.ARCS, *sortie.TEMPLATES, "point defence", "bombing run")
    traits = [trait for trait in sortie.WEAPON_TRAITS if trait not in exclusive and rng.random() < 0.2]
    arc = None if kind == "bombing run" else rng.choice([None, None, *sortie.ARCS])
    return {
        "range": "-" if kind == "bombing run" else rng.choice([0.5, 6, 12, 24, 100]),
        "dice": rng.choice([1, 1, 2, 3]),
        "hit": rng.randint(2, 6),
        "ap": -rng.randint(0, 6),
        "traits": traits + [trait for trait in (kind, arc) if trait],
    }


def _generate_sortie_stat_lines(rng):
    units, weapons = {}, {}
    for unit_index, kind in enumerate(["flyer", "flyer", "vehicle", "vehicle", "infantry", "infantry"]):
        is_flyer = kind == "flyer"
        unit_weapons = {
            f"gun_{unit_index}_{weapon_index}": _sample_sortie_weapon(rng, is_flyer) for weapon_index in range(3)
        }
        weapons |= unit_weapons
        traits = [trait for trait in sortie.FLYER_TRAITS if is_flyer and rng.random() < 0.6]
        units[f"{kind}_{unit_index}"] = {
            "type": kind,
            "points": rng.choice([1, 35, 100, 10_000]),
            "models": rng.choice([1, 1, 1, 2, 3, 5, 7, 12]),
            "move": rng.choice([0.3, 12, 25, 200] if is_flyer else [0, 0.3, 4, 6, 6, 10, 60]),
            "save": rng.choice(["-", 2, 3, 4, 5, 6]),
            "caf": rng.choice([-20, -1, 0, 0, 2, 20]),
            "wounds": rng.choice([1, 1, 2, 3, 20]),
            "traits": traits + rng.sample(list(sortie.JINK_ROLLS), rng.randint(0, 1)),
            "weapons": rng.choices(list(unit_weapons), k=rng.choice([0, 1, 1, 2, 3, 6])),
        }
    flyer_rules = {
        "hit_on": rng.randint(2, 6),
        "always_in_sight": rng.random() < 0.5,
        "reserve_orders": rng.sample(sortie.RESERVE_ORDERS, rng.randint(1, 3)),
    }
    return {"units": units, "weapons": weapons, "flyer_rules": rng.choice([{}, flyer_rules])}


STAT_LINES = {
    "sortie": _generate_sortie_stat_lines,
    "zoom": random_zoom.generate_stat_lines,
    "dogfight": random_dogfight.generate_stat_lines,
}
SCALES = {"zoom": 2, "dogfight": 3}  # `zoom` needs room for its minimum move, and `dogfight` is in centimetres.


def _sample_point(rng, board_size):
    """Return a point, sometimes on an edge, in multiples of 0.25 so that a 180° rotation is exact."""
    return [min(max(rng.randint(-4, 4 * size + 4), 0), 4 * size) / 4 for size in board_size]


def _sample_terrain(rng, board_size):
    (x, y), size = _sample_point(rng, board_size), rng.randint(1, min(board_size)) / 4
    shape = rng.choice([{"circle": [x, y, size]}, {"rectangle": [x - size, y - 0.75, x + size, y + size]}])
    return {"kind": rng.choice(["difficult", "obstructing", "impassable"])} | shape


def _sample_army_entry(rng, board_size, units):
    entry = {"unit": rng.choice(list(units))}
    start = rng.random()
    if start < 0.4:
        entry |= {"at": _sample_point(rng, board_size), "heading": 22.5 * rng.randrange(16)}
    elif start < 0.55 and units[entry["unit"]]["type"] != "flyer":
        entry["reserve"] = True
    return entry


def _load_transports(rng, army, units):
    """Put some of the infantry aboard, regardless of capacity."""
    transport_names = [
        name for name, unit in units.items() if unit.get("transport") or "transport" in str(unit["traits"])
    ]
    carriers = [entry["unit"] for entry in army if entry["unit"] in transport_names]
    for slot, entry in enumerate(army):
        if carriers and units[entry["unit"]]["type"] == "infantry" and rng.random() < 0.7:
            army[slot] = {"unit": entry["unit"], "aboard": carriers[0]}


def _rotate_180(board_size, item):
    """Return a copy of an army entry or a terrain piece, rotated about the centre of the board."""
    rotated, (width, depth) = copy.deepcopy(item), board_size
    for key, points in (("at", 1), ("circle", 1), ("rectangle", 2)):
        for point in range(points if key in item else 0):
            rotated[key][2 * point : 2 * point + 2] = (width - item[key][2 * point], depth - item[key][2 * point + 1])
    if "heading" in item:
        rotated["heading"] = (item["heading"] + 180) % 360
    return rotated


def _generate_unvalidated_scenario(rules, seed, mirrored):
    rng = random.Random(f"{rules} {seed} {mirrored}")
    board_size, max_army_size = SHAPES[seed % len(SHAPES)]
    scale = SCALES.get(rules, 1)
    board_size = [size * scale for size in board_size]
    is_full_army = seed % 10 == 9
    data = STAT_LINES[rules](rng)
    sizes = [MAX_ARMY_SIZE if is_full_army else rng.randint(1, max_army_size) for _ in range(2)]
    divisor = 2 if mirrored else 1
    data |= {
        "rules": rules,
        "table": list(board_size),
        "rounds": 1 if is_full_army else rng.randint(1, 4),
        "deployment_depth": rng.choice([1.2 * scale, board_size[1] / 4, board_size[1] / 2 - 0.75 * scale]),
        "objectives": [_sample_point(rng, board_size) for _ in range(rng.choice([0, 2, 4, 8]) // divisor)],
        "scoring": {"objective": rng.choice([0, 30, 30]), "destroyed": rng.choice([0, 0.3, 1])},
        "terrain": [_sample_terrain(rng, board_size) for _ in range(rng.choice([0, 2, 6, 24]) // divisor)],
        "armies": [[_sample_army_entry(rng, board_size, data["units"]) for _ in range(size)] for size in sizes],
    }
    if rules == "zoom" and not mirrored:
        data["nexus"] = data["objectives"][:1]
    for army in data["armies"]:
        _load_transports(rng, army, data["units"])
    if mirrored:
        data["objectives"] += [[board_size[0] - x, board_size[1] - y] for x, y in data["objectives"]]
        data["terrain"] += [_rotate_180(board_size, piece) for piece in data["terrain"]]
        data["armies"][1] = [_rotate_180(board_size, entry) for entry in data["armies"][0]]
    return data


@cache
def generate_random_scenario(rules, seed, mirrored=False):
    """Return a valid scenario. Seeds ending in 9 have 32 detachments a side. Units that do not fit are in reserve."""
    data = _generate_unvalidated_scenario(rules, seed, mirrored)
    while True:
        try:
            return load_scenario(data)
        except ScenarioError as error:
            if "every unit in reserve" in str(error):
                data["rounds"] = 4
                continue
            match = re.search(r"armies\[(\d)\]\[(\d+)\](\.aboard: no .* room|: .* across\))", str(error))
            if not match:
                raise
            for side in (0, 1) if mirrored else (int(match[1]),):
                name = data["armies"][side][int(match[2])]["unit"]
                data["armies"][side][int(match[2])] = {"unit": name, "reserve": data["units"][name]["type"] != "flyer"}


def sample_action(rng, mask):
    """Sample a legal action, biased to the highest (the longest move or a charge) so that the armies meet."""
    legal = np.flatnonzero(mask).tolist()
    if rng.random() < 0.3:
        return max(action for action in legal if action != DECLINE)
    return rng.choice(legal)


def sample_actions(rng, masks):
    return (rng.random(masks.shape) * masks + masks).argmax(axis=1)


def iterate_decisions(game, seed=0):
    """Yield a random action at each decision, and play it when resumed."""
    rng = random.Random(seed)
    while not game.over:
        action = sample_action(rng, game.mask)
        yield action
        game.step(action)


def assert_same_arrays(first, second, context=""):
    assert first.keys() == second.keys()
    for key in first:
        if not np.array_equal(first[key], second[key]):
            index = np.argwhere(first[key] != second[key])[0]
            raise AssertionError(f"{context}: {key}{index}: {first[key][*index]} != {second[key][*index]}")
