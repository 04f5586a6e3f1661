"""Copies a finished run's policy into the package, with its recipe and step count."""

import argparse
from pathlib import Path

from flyer_agents.policy.champion import LATEST_VERSION, get_weights_path
from flyer_agents.policy.storage import save_network
from flyer_agents.training.run_directory import RunDirectory

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    directory = RunDirectory(parser.parse_args().run)
    (recipe, _), (network, _, progress) = directory.read_settings(), directory.load()
    file = get_weights_path(LATEST_VERSION, network.shape.rules)
    if file.exists():
        parser.error(f"{file} is frozen; a new champion needs a new version")
    metadata = {"recipe": recipe.model_dump(), "steps": progress.steps, "seconds": round(progress.seconds)}
    save_network(file, network, metadata)
