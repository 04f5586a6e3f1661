"""Measures the strength of `scripted` on each built-in scenario, its balance, and the effect of flyers."""

import argparse
from typing import Any

from flyer_agents import match
from flyer_env import builtin_scenarios, load_scenario


def disarm_flyers(name: str, seat: int) -> dict[str, Any]:
    """Return the scenario `name` as a dict in which the flyers of `seat` have no weapons."""
    data = load_scenario(name).to_dict()
    flyers = [kind for kind, unit in data["units"].items() if unit["type"] == "flyer"]
    for kind in flyers:
        unarmed_stats: dict[str, Any] = {"weapons": []} if data.get("weapons") else {"firepower": 0, "assault": 0}
        data["units"][f"unarmed {kind}"] = data["units"][kind] | unarmed_stats
    for entry in data["armies"][seat]:
        entry |= {key: f"unarmed {entry[key]}" for key in ("unit", "aboard") if entry[key] in flyers}
    return data


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=builtin_scenarios())
    parser.add_argument("--games", type=int, default=2000)
    arguments = parser.parse_args()
    print("| scenario | against `random` | against `greedy` | army A in a mirror | with its flyers unarmed |")
    print("|---|---|---|---|---|")
    for name in arguments.scenarios:
        scores = [match("scripted", other, name, arguments.games, workers=None) for other in ("random", "greedy")]
        mirrors = [
            match("scripted", "scripted", scenario, arguments.games, workers=None).armies[0]
            for scenario in (name, disarm_flyers(name, 0))
        ]
        print(f"| `{name}` | {' | '.join(map(str, [*scores, *mirrors]))} |", flush=True)
