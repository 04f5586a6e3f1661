"""Trains the default recipe on three seeds, and evaluates each policy against `scripted` on held-out seeds."""

import argparse
import tempfile

import flyer_agents

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="sortie/skirmish")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--steps", type=int, help="instead of five minutes")
    parser.add_argument("--threads", type=int)
    parser.add_argument("--out", help="keep the runs in this directory")
    parser.add_argument("--no-previews", dest="previews", action="store_false")
    parser.add_argument("--suite", action="store_true", help="also print each run's `flyer evaluate`")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary_directory:
        for seed in arguments.seeds:
            out = f"{arguments.out or temporary_directory}/seed-{seed}"
            run = flyer_agents.train(
                scenario=arguments.scenario,
                seed=seed,
                out=out,
                steps=arguments.steps,
                threads=arguments.threads,
                previews=arguments.previews,
            )
            result = flyer_agents.match(run, "scripted", arguments.scenario, arguments.games, seed=1000 + seed)
            seats = " and ".join(f"{seat.score:.1%}" for seat in result.by_army)
            print(
                f"seed {seed}: {run.steps:,} decisions in {run.seconds:.0f} s; "
                f"{result} over {result.games:,} games; by seat {seats}",
                flush=True,
            )
            if arguments.suite:
                print(flyer_agents.evaluate(run, workers=arguments.threads), flush=True)
