"""Random `dogfight` stat lines, including boundary values."""

UNIT_TYPES = ("flyer", "flyer", "vehicle", "vehicle", "infantry", "infantry", "infantry", "war engine")


def _generate_stat_line(rng, is_flyer, is_flak):
    firepower = rng.choice([1, 1, 2, 9] if is_flak else [0, 1, 1, 1, 2, 2, 50])
    return {
        "speed": rng.choice([5, 12, 35, 55, 200] if is_flyer else [0, 0.3, 10, 15, 30, 30, 150]),
        "range": rng.choice([0.5, 15, 30, 30, 60, 250]),
        "firepower": firepower,
        "assault": rng.choice([0, 1, 1, 4, 50]),
        "armour": rng.choice([2, 4, 5, 6, 6]),
        "traits": ["flak"] * is_flak,
    }


def _generate_transport_units(rng):
    """Return small squads and fast, high-capacity flyers, so that `load` and `unload` decisions are frequent."""
    squad = {"type": "infantry", "points": 35, "models": 2, "range": 250, "firepower": 1, "armour": 6}
    lifter = squad | {"type": "flyer", "speed": 200, "traits": ["transport (12)"]}
    return {
        "lifter": _generate_stat_line(rng, True, False) | lifter,
        "squad": _generate_stat_line(rng, False, False) | squad,
        "flak_squad": _generate_stat_line(rng, False, True) | squad,
    }


def generate_stat_lines(rng):
    """Return the `units` section of a random scenario."""
    if rng.random() < 0.5:
        return {"units": _generate_transport_units(rng)}
    units = {}
    for index, unit_type in enumerate(UNIT_TYPES):
        is_flyer = unit_type == "flyer"
        is_flak = not is_flyer and rng.random() < 0.3
        unit = _generate_stat_line(rng, is_flyer, is_flak) | {
            "type": unit_type,
            "points": rng.choice([1, 35, 100, 10_000]),
            "models": rng.choice([1, 2] if unit_type == "war engine" else [1, 1, 2, 2, 3, 5, 7, 12]),
        }
        if unit_type != "infantry" and rng.random() < 0.7:
            unit["traits"].append(f"transport ({rng.choice([1, 4, 12, 12, 12])})")
        elif not is_flyer and unit["models"] > 1 and rng.random() < 0.7:
            attached = _generate_stat_line(rng, False, not is_flak and rng.random() < 0.7)
            unit["including"] = attached | {"models": rng.randrange(1, unit["models"])}
        units[f"{unit_type.replace(' ', '_')}_{index}"] = unit
    return {"units": units}
