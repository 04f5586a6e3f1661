"""Random `zoom` stat lines, including boundary values."""

from flyer_env.rules.zoom.scenario import schema

UNIT_TYPES = ("flyer", "flyer", "flyer", "vehicle", "vehicle", "skimmer", "walker", "infantry", "infantry", "infantry")


def _generate_weapon(rng, is_flyer):
    stat_line = {"strength": rng.choice([1, 4, 6, 7, 8, 10]), "ap": rng.choice(["-", 1, 2, 4, 6])}
    if is_flyer and rng.random() < 0.3:
        return stat_line | {"traits": ["bomb", rng.choice(["blast", "large blast"])]}
    traits = [trait for trait in ("front arc", "twin-linked", "skyfire", "melta", "missile") if rng.random() < 0.25]
    traits += ["interceptor"] * (not is_flyer and rng.random() < 0.4)
    traits += [rng.choice(schema.TEMPLATES)] * (rng.random() < 0.25)
    return stat_line | {"range": rng.choice([0.5, 8, 24, 48, 100]), "shots": rng.choice([1, 1, 2, 3]), "traits": traits}


def generate_stat_lines(rng):
    units, weapons = {}, {}
    for index, unit_type in enumerate(UNIT_TYPES):
        unit_weapons = {f"gun_{index}_{slot}": _generate_weapon(rng, unit_type == "flyer") for slot in range(3)}
        weapons |= unit_weapons
        unit = units[f"{unit_type}_{index}"] = {
            "type": unit_type,
            "points": rng.choice([1, 35, 100, 10_000]),
            "bs": rng.choice([1, 3, 4, 10]),
            "wounds": rng.choice([1, 2, 3, 3, 20]),
            "invulnerable": rng.choice(["-", "-", 2, 5]),
            "traits": [
                trait for trait, types in schema.UNIT_TRAITS.items() if unit_type in types and rng.random() < 0.5
            ],
            "weapons": rng.choices(list(unit_weapons), k=rng.choice([0, 1, 2, 3, 6])),
        }
        if unit_type in ("infantry", "walker"):
            unit |= {"strength": rng.choice([1, 4, 10]), "attacks": rng.choice([1, 2, 10])}
        else:
            unit["transport"] = rng.choice([0, 5, 24])
        if unit_type == "infantry":
            unit |= {"models": rng.choice([1, 1, 2, 3, 5, 12]), "toughness": rng.choice([1, 4, 10])}
            unit |= {"leadership": rng.choice([2, 7, 12]), "save": rng.choice(["-", 2, 4])}
        else:
            unit["armour"] = [rng.choice([1, 10, 11, 12, 15]) for _ in range(3)]
    return {"units": units, "weapons": weapons}
