import json
from pathlib import Path

import pytest

from flyer_env import load_scenario


@pytest.fixture(scope="session")
def scenario():
    """Load a four-round scenario on a 36 by 30 board. Each army is: fighter, bomber, gunship, flak, tanks, infantry."""
    stored = Path(__file__).with_name("data") / "sortie-v1.json"
    return load_scenario(json.loads(stored.read_text(encoding="utf-8"))["scenario"])
